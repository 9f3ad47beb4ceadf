/** @import { ToolDefinition } from "../src/types.js" */
import { listCustomTools, runCustomTool } from "../src/page/custom.js";
import { ask, callBuiltin, endpoint } from "../src/page/server.js";
import { describe } from "../src/result.js";
import { startCompare } from "./compare.js";
import { find } from "./dom.js";
import { startSearch } from "./search.js";
import { showBrowser, showMCP, watchIndex } from "./status.js";
import { toolForm } from "./tools.js";

/**
 * What console.json holds.
 * @typedef {object} Settings
 * @property {string} prefix
 * @property {string | null} mcp
 * @property {(ToolDefinition & {readOnly: boolean})[] | null} tools
 */

/** @typedef {(input: object, signal?: AbortSignal) => Promise<unknown>} Builtin */

async function main() {
  showBrowser();
  const base = new URL("..", location.href).pathname;
  const settings = /** @type {Settings} */ (await ask(endpoint(base, "console.json")));
  const tools = settings.tools ?? [];
  const compare = startCompare(base);

  /**
   * @param {string} name
   * @returns {Builtin}
   */
  const builtin = (name) => (input, signal) => callBuiltin(base, name, compare.page(), input, signal);
  /** @param {string} name */
  const ifEnabled = (name) => (tools.some((tool) => tool.name === name) ? builtin(name) : undefined);

  showMCP(settings.mcp);
  startSearch(ifEnabled("search_docs"), compare.show);
  watchIndex(ifEnabled("get_site_info")).then(() => compare.suggest(ifEnabled("list_pages")));

  const list = find("div", "tools");
  for (const { name, readOnly, ...definition } of tools) {
    const run = name === "navigate" ? showing(builtin(name), compare.show) : builtin(name);
    list.append(toolForm({ ...definition, name: settings.prefix + name, annotations: { readOnlyHint: readOnly } }, run));
  }
  const customTools = await listCustomTools(base).catch((error) => {
    if (error.status !== 404) throw error;
    return []; // The site has none.
  });
  for (const tool of customTools) {
    const caveat = tool.script && "Here the script runs in the console, not in a page of the site.";
    list.append(toolForm(tool.definition, (input, signal) => runCustomTool(tool, input, { signal }), caveat));
  }
}

/**
 * In the console, `navigate` turns the page on show.
 * @param {Builtin} navigate
 * @param {(path: string) => unknown} show
 * @returns {Builtin}
 */
function showing(navigate, show) {
  return async (input, signal) => {
    const result = /** @type {{routePath: string}} */ (await navigate(input, signal));
    await show(result.routePath);
    return result;
  };
}

main().catch((error) => Object.assign(find("p", "failure"), { hidden: false, textContent: describe(error) }));
