/** @import { Builtin } from "./console.js" */
import { count, create, find, onSubmit, reporting } from "./dom.js";

/** @typedef {{title: string, header: string, link: string, statement: string}} Hit */

/**
 * @param {Builtin | undefined} searchDocs
 * @param {(path: string) => Promise<void>} show
 */
export function startSearch(searchDocs, show) {
  if (!searchDocs) return;
  find("section", "search").hidden = false;
  const list = find("ol", "search-results");

  /** @param {Hit} hit */
  function item({ title, header, link, statement }) {
    const name = header && header !== title ? `${title} › ${header}` : title;
    const anchor = create("a", { href: `#${link}` }, name);
    anchor.addEventListener("click", async (event) => {
      event.preventDefault();
      await show(link);
      find("section", "compare").scrollIntoView({ block: "nearest" });
    });
    return create("li", {}, anchor, create("code", {}, link), create("p", {}, statement));
  }

  const search = reporting(find("p", "search-note"), async (signal) => {
    list.replaceChildren();
    const started = performance.now();
    const groups = /** @type {{results: Hit[]}[]} */ (await searchDocs({ query: find("input", "search-query").value }, signal));
    const hits = groups.flatMap((group) => group.results);
    list.replaceChildren(...hits.map(item));
    return `${count(hits.length, "result")} in ${Math.round(performance.now() - started)} ms`;
  });
  onSubmit(find("form", "search-form"), search);
}
