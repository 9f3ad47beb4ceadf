/** @import { ToolDefinition } from "../src/types.js" */
import { listCustomTools, runCustomTool } from "../src/page/custom.js";
import { ask, callBuiltin, endpoint } from "../src/page/server.js";
import { describe } from "../src/result.js";
import { startCompare } from "./compare.js";
import { find } from "./dom.js";
import { showMCP } from "./mcp.js";
import { startSearch } from "./search.js";
import { showBrowser, watchIndex } from "./status.js";
import { toolForm } from "./tools.js";

/**
 * What console.json holds.
 * @typedef {object} Site
 * @property {string} title
 * @property {string} prefix
 * @property {string} [mcp]
 * @property {(ToolDefinition & {readOnly: boolean})[]} tools
 * @property {{lang: string, label: string}[]} locales The default comes first, as it does in versions.
 * @property {string[]} versions
 * @property {{title: string, path: string}[]} [products]
 * @property {{state: string, pages: number, problem?: {cause: string, fix: string}, leftOut: {label: string, count: number}[]}} index
 */

/** @typedef {(input: object, signal?: AbortSignal) => Promise<unknown>} Builtin */

const base = new URL("..", location.href).pathname;

async function main() {
  showBrowser();
  let update;
  for await (const site of watchIndex(async () => /** @type {Site} */ (await ask(endpoint(base, "console.json"), undefined, AbortSignal.timeout(35_000))))) {
    update ??= start(site);
    update(site);
  }
}

/**
 * Sets up all that needs the site to have answered once. The function that it returns takes each later answer.
 * @param {Site} site
 */
function start(site) {
  /**
   * @param {string} name
   * @returns {Builtin}
   */
  const builtin = (name) => (input, signal) => callBuiltin(base, name, compare.page(), input, signal);
  /**
   * The console's own calls name no open page, so that they do not depend on the one on show.
   * @param {string} name
   * @returns {Builtin | undefined}
   */
  const ifEnabled = (name) =>
    site.tools.some((tool) => tool.name === name) ? (input, signal) => callBuiltin(base, name, "", input, signal) : undefined;

  find("div", "working").hidden = false;
  showMCP(site.mcp);
  const compare = startCompare(base, ifEnabled("get_page"));
  const updateSearch = startSearch(ifEnabled("search_docs"), compare.show, site);
  for (const { name, readOnly, ...definition } of site.tools) {
    const run = name === "navigate" ? showing(builtin(name), compare.show) : builtin(name);
    find("div", "tools").append(toolForm({ ...definition, name: site.prefix + name, annotations: { readOnlyHint: readOnly } }, run));
  }
  addCustomTools().catch(showFailure);

  let suggested = 0;
  return (/** @type {Site} */ latest) => {
    updateSearch(latest);
    if (latest.index.state !== "ready" || latest.index.pages === suggested) return;
    suggested = latest.index.pages;
    compare.suggest(ifEnabled("list_pages"));
  };
}

async function addCustomTools() {
  const customTools = await listCustomTools(base).catch((error) => {
    if (error.status !== 404) throw error;
    return []; // The site has none.
  });
  for (const tool of customTools) {
    const caveat = tool.script && "Here the script runs in the console, not in a page of the site.";
    find("div", "tools").append(toolForm(tool.definition, (input, signal) => runCustomTool(tool, input, { signal }), caveat));
  }
}

/**
 * In the console, `navigate` turns the page on show.
 * @param {Builtin} navigate
 * @param {(link: string) => unknown} show
 * @returns {Builtin}
 */
function showing(navigate, show) {
  return async (input, signal) => {
    const result = /** @type {{routePath: string}} */ (await navigate(input, signal));
    await show(result.routePath);
    return result;
  };
}

/** @param {unknown} error */
function showFailure(error) {
  Object.assign(find("p", "failure"), { hidden: false, textContent: describe(error) });
}

main().catch(showFailure);
