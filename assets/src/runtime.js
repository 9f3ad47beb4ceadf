/** @import { Registration, SearchProvider, Tool, ToolOptions } from "./types.js" */
import { modelContext, register, reportRejection } from "./register.js";
import { normalize } from "./result.js";
import { shared } from "./shared.js";

/**
 * Offers a tool to agents until it is unregistered.
 * @template [Input=Record<string, unknown>]
 * @param {Tool<Input>} tool
 * @param {ToolOptions} [options]
 * @returns {Registration | undefined} Nothing where there is no WebMCP.
 */
export function registerWebMcpTool(tool, options) {
  const context = modelContext();
  if (!context) return undefined;
  if (typeof tool.execute !== "function") throw new TypeError(`The tool ${tool.name} needs an execute function.`);
  const { outputSchema } = tool;
  /** @type {Tool<Input>} */
  const normalized = { ...tool, execute: (input, call) => normalize(() => tool.execute(input, call), { outputSchema }) };
  const registration = register(context, normalized, options?.exposedTo);
  // Callers need not await `ready`, and then this is the only report.
  registration.ready.catch((error) => registration.signal.aborted || reportRejection(tool.name, error));
  return registration;
}

/**
 * Lets the site's own search answer search_docs. The provider registered last is the one asked.
 * @param {SearchProvider} provider
 * @returns {() => void} Removes the provider.
 */
export function registerSearchProvider(provider) {
  if (typeof provider?.search !== "function") throw new TypeError("A search provider needs a search function.");
  const state = shared();
  const entry = { provider };
  state.searches.push(entry);
  return () => {
    state.searches = state.searches.filter((other) => other !== entry);
  };
}
