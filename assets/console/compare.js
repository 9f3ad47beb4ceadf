/** @import { Builtin } from "./console.js" */
import { decodedPath } from "../src/page/paths.js";
import { onAddress, pushAddress, replaceAddress } from "./address.js";
import { create, find, onSubmit, reporting, size } from "./dom.js";
import { linkOf, startFrame } from "./frame.js";

/** @typedef {{routePath: string, markdown: string, nextOffset?: number}} PageText */

/**
 * Shows a page beside its twin: at first the one named after the console's "#", or else the home page.
 * @param {string} base
 * @param {Builtin} [getPage]
 */
export function startCompare(base, getPage) {
  const field = find("input", "compare-path");
  const frame = find("iframe", "page-frame");
  const source = find("pre", "page-source");
  const panes = find("div", "panes");
  /** The link that is on show, or on its way. */
  let shown = "";
  // The frame makes its own history entries.
  const turnFrame = startFrame((link) => {
    replaceAddress({ hash: link });
    display(link, true);
  });

  /**
   * @param {AbortSignal} signal
   * @param {string} link
   * @param {boolean} [isFramed] The frame is there already.
   */
  async function load(signal, link, isFramed) {
    try {
      const url = new URL(link.trim(), location.origin + base);
      if (url.origin !== location.origin || !url.pathname.startsWith(base)) throw new Error(`Give a path under ${base}.`);
      shown = linkOf(url);
      field.value = decodedPath(url) + url.search + url.hash;
      const [page, twin] = await Promise.all([read(url, "text/html", signal), readTwin(url, getPage, signal)]);
      find("a", "page-link").href = url.href;
      find("a", "twin-link").href = twin.location ?? url.href;
      find("span", "page-size").textContent = `HTML, ${size(page.text)}`;
      find("span", "twin-size").textContent = `Markdown, ${size(twin.text)}`;
      source.textContent = page.frameable ? "" : page.text;
      [frame.hidden, source.hidden, panes.hidden] = [!page.frameable, page.frameable, false];
      showTwin(twin.text, twin.section);
      if (page.frameable && !isFramed) turnFrame(url);
      const share = `The twin is ${Math.max(1, Math.round((100 * twin.text.length) / page.text.length))}% of the page's size.`;
      return page.frameable ? share : `${share} The site forbids frames, so the page is shown as source.`;
    } catch (error) {
      if (!signal.aborted) panes.hidden = true;
      throw error;
    }
  }
  const display = reporting(find("p", "compare-note"), "Loading…", load);

  /** @param {string} link */
  function show(link) {
    pushAddress({ hash: link });
    return display(link);
  }

  onSubmit(find("form", "compare-form"), () => show(field.value));
  onAddress(() => {
    const link = location.hash.slice(1) || base;
    if (link !== shown) display(link);
  });
  find("button", "skip-page").addEventListener("click", () => find("h2", "tools-title").focus());

  return {
    show,
    page: () => shown,
    /** @param {Builtin} [listPages] */
    async suggest(listPages) {
      const listing = /** @type {{pages: {title: string, routePath: string}[]} | undefined} */ (
        await listPages?.({ limit: 100 }).catch(() => undefined)
      );
      const options = listing?.pages.map(({ title, routePath }) => create("option", { value: routePath }, title));
      find("datalist", "compare-pages").replaceChildren(...(options ?? []));
    },
  };
}

/**
 * Fills the Markdown pane, scrolled to section if the text has it.
 * @param {string} text
 * @param {string} [section]
 */
function showTwin(text, section = "") {
  const pane = find("pre", "twin");
  // The site's own Markdown may differ from ours below the heading.
  const part = [section.trim(), section.trim().split("\n")[0]].find((candidate) => candidate && text.includes(candidate));
  if (!part) {
    Object.assign(pane, { textContent: text, scrollTop: 0 });
    return;
  }
  const start = text.indexOf(part);
  const mark = create("mark", {}, part);
  pane.replaceChildren(text.slice(0, start), mark, text.slice(start + part.length));
  pane.scrollTop = mark.offsetTop - 8;
}

/**
 * Returns a page's Markdown, and the section that the URL's anchor names.
 * @param {URL} url
 * @param {Builtin | undefined} getPage
 * @param {AbortSignal} signal
 * @returns {Promise<{text: string, location?: string | null, section?: string}>}
 */
async function readTwin(url, getPage, signal) {
  /** @param {object} input */
  const call = async (input) => /** @type {PageText} */ (await getPage?.(input, signal));
  // A link whose anchor the twin lacks still shows its page.
  const target = url.hash ? await call({ routePath: linkOf(url) }).catch(() => undefined) : undefined;
  if (!target?.routePath.includes("#")) return { ...(await read(url, "text/markdown", signal)), section: target?.markdown };
  // No request carries a hash, so only the tool can read a hash route.
  let text = "";
  for (let offset = /** @type {number | undefined} */ (0); offset !== undefined; ) {
    const part = await call({ routePath: target.routePath, offset });
    [text, offset] = [text + part.markdown, part.nextOffset];
  }
  return { text, section: target.markdown === text ? undefined : target.markdown };
}

/**
 * @param {URL} url
 * @param {"text/html" | "text/markdown"} type
 * @param {AbortSignal} signal
 */
async function read(url, type, signal) {
  const response = await fetch(url, { headers: { Accept: type }, cache: "no-store", signal });
  const { ok, status, headers } = response;
  if (!ok) throw new Error(`${decodedPath(url)} answers HTTP ${status}.`);
  const expected = type === "text/html" ? /html|markdown|text\/plain/i : /markdown|text\/plain/i;
  if (!expected.test(headers.get("Content-Type") ?? "")) throw new Error(`${decodedPath(url)} has no twin.`);
  const ancestors = headers.get("Content-Security-Policy")?.match(/frame-ancestors([^;,]*)/i)?.[1];
  return {
    text: await response.text(),
    location: headers.get("Content-Location"),
    frameable: ancestors === undefined ? !/deny/i.test(headers.get("X-Frame-Options") ?? "") : /'self'|\s\*(\s|$)/i.test(ancestors),
  };
}
