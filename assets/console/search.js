/** @import { Builtin, Site } from "./console.js" */
import { onAddress, pushAddress } from "./address.js";
import { count, create, find, onSubmit, reporting } from "./dom.js";

/** @typedef {{title: string, header: string, link: string, statement: string, product?: string}} Hit */
/** @typedef {{results: Hit[], note?: string}} Group */

/**
 * Starts the search form. The function that it returns takes each update of the site's description.
 * @param {Builtin | undefined} searchDocs
 * @param {(link: string) => Promise<void>} show
 * @param {Site} site
 * @returns {(site: Site) => void}
 */
export function startSearch(searchDocs, show, site) {
  const form = find("form", "search-form");
  const list = find("ol", "search-results");
  const controls = { query: find("input", "search-query"), lang: find("select", "search-lang"), version: find("select", "search-version"), path: find("select", "search-path") };
  const input = () => Object.fromEntries(Object.entries(controls).flatMap(([name, { value }]) => (value ? [[name, value]] : [])));
  /** The query string of the search that is on show. */
  let shown = "";

  /** @param {Site} latest */
  function update(latest) {
    site = latest;
    offer(controls.lang, site.locales.map(({ lang, label }) => [lang, label]));
    offer(controls.version, site.versions.map((version) => [version, version]));
    offer(controls.path, [["", "All products"], ...(site.products ?? []).map(({ path, title }) => [path, title])]);
  }

  /** @param {Hit} hit */
  function item({ title, header, link, statement, product }) {
    const name = [...new Set([product, title, header].filter(Boolean))].join(" › ");
    const anchor = create("a", { href: `#${link}` }, name);
    anchor.addEventListener("click", async (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      await show(link);
      find("pre", "twin").focus({ preventScroll: true });
      find("section", "compare").scrollIntoView({ block: "nearest" });
    });
    return create("li", {}, anchor, create("code", {}, link), create("p", {}, statement));
  }

  const search = reporting(find("p", "search-note"), "Searching…", async (signal) => {
    list.replaceChildren();
    if (!controls.query.value) return "";
    const started = performance.now();
    const groups = /** @type {Group[]} */ (await searchDocs?.(input(), signal));
    const hits = groups.flatMap((group) => group.results);
    list.replaceChildren(...hits.map(item));
    const edition = [controls.lang.selectedOptions[0]?.text, controls.version.value].filter(Boolean).join(", ");
    const summary = `${count(hits.length, "result")}${edition && ` in ${edition}`} (${Math.round(performance.now() - started)} ms).`;
    const partial = site.index.state === "ready" ? "" : "These are partial: the site is still being read.";
    return [summary, partial, ...groups.map((group) => group.note)].filter(Boolean).join(" ");
  });

  if (searchDocs) {
    find("section", "search").hidden = false;
    update(site);
    onSubmit(form, () => {
      pushAddress({ search: String(new URLSearchParams(input())) });
      shown = location.search;
      search();
    });
    form.addEventListener("change", ({ target }) => target !== controls.query && controls.query.value && form.requestSubmit());
    onAddress(() => {
      if (location.search === shown) return;
      form.reset();
      for (const [name, control] of Object.entries(controls)) control.value = new URLSearchParams(location.search).get(name) ?? control.value;
      shown = location.search;
      search();
    });
  }
  return update;
}

/**
 * Gives a menu its choices, the default first, and hides it if there is nothing to choose.
 * @param {HTMLSelectElement} menu
 * @param {string[][]} choices Each is a value and its label.
 */
function offer(menu, choices) {
  menu.hidden = choices.length < 2;
  if (String(choices) === String([...menu.options].map(({ value, text }) => [value, text]))) return;
  const chosen = menu.value;
  menu.replaceChildren(...choices.map(([value, label]) => new Option(label, value, false, value === chosen)));
}
