import type { Registration, SearchProvider, Tool, ToolOptions } from "./types.js";
/**
 * Offers a tool to agents until it is unregistered.
 * @template [Input=Record<string, unknown>]
 * @param {Tool<Input>} tool
 * @param {ToolOptions} [options]
 * @returns {Registration | undefined} Nothing where there is no WebMCP.
 */
export declare function registerWebMcpTool<Input = Record<string, unknown>>(tool: Tool<Input>, options?: ToolOptions): Registration | undefined;
/**
 * Lets the site's own search answer search_docs. The provider registered last is the one asked.
 * @param {SearchProvider} provider
 * @returns {() => void} Removes the provider.
 */
export declare function registerSearchProvider(provider: SearchProvider): () => void;
