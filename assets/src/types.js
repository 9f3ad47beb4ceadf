/**
 * What a tool does to the site, as far as an agent needs to know.
 * @typedef {object} ToolAnnotations
 * @property {boolean} [readOnlyHint] It changes nothing.
 * @property {boolean} [consequentialHint] It does something that the user should confirm first.
 * @property {boolean} [untrustedContentHint] Its result may hold text that the site's owner did not write.
 */

/**
 * Everything that an agent sees of a tool.
 * @typedef {object} ToolDefinition
 * @property {string} name 1 to 128 letters, digits, `_`, `-` and `.`.
 * @property {string} description
 * @property {string} [title]
 * @property {object} [inputSchema] A JSON Schema. Browsers publish it, but do not check input against it.
 * @property {object} [outputSchema]
 * @property {ToolAnnotations & Record<string, unknown>} [annotations]
 */

/**
 * @typedef {object} Call
 * @property {AbortSignal} signal Fires when the agent cancels the call.
 */

/**
 * @template [Input=Record<string, unknown>]
 * @template [Output=unknown]
 * @typedef {ToolDefinition & {execute: (input: Input, call: Call) => Output | PromiseLike<Output>}} Tool
 */

/**
 * @typedef {object} ToolOptions
 * @property {readonly string[]} [exposedTo] Other origins whose frames may list and call the tool.
 */

/**
 * @typedef {object} ToolResult
 * @property {unknown[]} content
 * @property {boolean} [isError]
 */

/**
 * @typedef {object} Registration
 * @property {Promise<void>} ready Resolves once the browser has the tool, and rejects if it refuses it.
 * @property {AbortSignal} signal Fires when the tool is unregistered.
 * @property {() => void} unregister
 */

/**
 * @typedef {object} SearchProvider
 * @property {(query: string, limit: number) => SearchGroup[] | PromiseLike<SearchGroup[]>} search
 */

/**
 * @typedef {object} SearchGroup
 * @property {string} group
 * @property {unknown} result The group's matches.
 */

export {};
