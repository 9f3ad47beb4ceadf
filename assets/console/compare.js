/** @import { Builtin } from "./console.js" */
import { decodedPath } from "../src/page/paths.js";
import { create, find, onSubmit, reporting, size } from "./dom.js";

/**
 * Shows a page beside its twin: at first the one named after the console's "#", or else the home page.
 * @param {string} base
 */
export function startCompare(base) {
  const field = find("input", "compare-path");
  const frame = find("iframe", "page-frame");
  const source = find("pre", "page-source");
  const panes = find("div", "panes");
  let page = base;

  /**
   * @param {AbortSignal} signal
   * @param {string} path
   * @param {boolean} [framed] The frame is there already.
   */
  async function load(signal, path, framed) {
    const url = new URL(path.trim(), location.origin + base);
    try {
      if (url.origin !== location.origin || !url.pathname.startsWith(base)) throw new Error(`Give a path under ${base}.`);
      field.value = decodedPath(url);
      const [html, twin] = await Promise.all([read(url, "text/html", signal), read(url, "text/markdown", signal)]);
      page = html.path;
      find("a", "page-link").href = url.href;
      find("a", "twin-link").href = twin.location ?? url.href;
      find("span", "page-size").textContent = `HTML, ${size(html.bytes)}`;
      find("span", "twin-size").textContent = `Markdown, ${size(twin.bytes)}`;
      Object.assign(find("pre", "twin"), { textContent: twin.text, scrollTop: 0 });
      source.textContent = html.frameable ? "" : html.text;
      [frame.hidden, source.hidden, panes.hidden] = [!html.frameable, html.frameable, false];
      if (html.frameable && !framed) frame.contentWindow?.location.replace(url);
      const share = `The twin is ${Math.max(1, Math.round((100 * twin.bytes) / html.bytes))}% of the page's size.`;
      return html.frameable ? share : `${share} The site forbids frames, so the page is shown as source.`;
    } catch (error) {
      if (!signal.aborted) panes.hidden = true;
      throw error;
    }
  }

  const show = reporting(find("p", "compare-note"), load);
  onSubmit(find("form", "compare-form"), () => show(field.value));
  // The twin follows the links that are clicked in the frame.
  frame.addEventListener("load", () => {
    const shown = frame.contentDocument?.location;
    if (shown?.origin !== location.origin) return;
    const follow = () => shown.pathname !== page && show(shown.pathname, true);
    frame.contentWindow?.navigation?.addEventListener("currententrychange", follow);
    follow();
  });
  show(location.hash.slice(1) || base);

  return {
    show,
    page: () => page,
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
 * @param {URL} url
 * @param {string} type
 * @param {AbortSignal} signal
 */
async function read(url, type, signal) {
  const response = await fetch(url, { headers: { Accept: type }, cache: "no-store", signal });
  const { ok, status, headers } = response;
  if (!ok) throw new Error(`${decodedPath(url)} answers HTTP ${status}.`);
  if (type === "text/markdown" && headers.get("Content-Type")?.includes("html")) throw new Error(`${decodedPath(url)} has no twin.`);
  const body = await response.blob();
  const ancestors = headers.get("Content-Security-Policy")?.match(/frame-ancestors([^;,]*)/i)?.[1];
  return {
    path: new URL(response.url).pathname,
    text: await body.text(),
    bytes: body.size,
    location: headers.get("Content-Location"),
    frameable: ancestors === undefined ? !/deny/i.test(headers.get("X-Frame-Options") ?? "") : /'self'|\s\*(\s|$)/i.test(ancestors),
  };
}
