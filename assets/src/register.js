/** @import { Call, Registration, Tool, ToolDefinition, ToolOptions } from "./types.js" */

/**
 * @typedef {ToolDefinition & {execute: (input: never, call?: Partial<Call>) => unknown}} BrowserTool
 * @typedef {object} Registry
 * @property {(tool: BrowserTool, options?: ToolOptions & {signal?: AbortSignal}) => Promise<void>} registerTool
 * @property {(registered: Promise<unknown>) => void} [waitForToolsUntil] Tells agents that more tools are on their way.
 * @typedef {Registry & Partial<EventTarget>} ModelContext
 */

/** The page's WebMCP API, native or polyfilled. There is none on a server. */
export function modelContext() {
  return /** @type {{document?: {modelContext?: ModelContext}}} */ (globalThis).document?.modelContext;
}

const pollInterval = 100;
const pollDuration = 10_000;

/**
 * Calls back as soon as the page has WebMCP. A polyfill announces itself by no event, so this polls for a while, and
 * looks again whenever a script has loaded.
 * @param {(context: ModelContext) => void} callback
 * @returns {() => void} Stops waiting.
 */
export function whenSupported(callback) {
  const poll = setInterval(look, pollInterval);
  const deadline = setTimeout(() => clearInterval(poll), pollDuration);
  document.addEventListener("load", look, true);
  function stop() {
    clearInterval(poll);
    clearTimeout(deadline);
    document.removeEventListener("load", look, true);
  }
  function look() {
    const context = modelContext();
    if (!context) return;
    stop();
    callback(context);
  }
  look();
  return stop;
}

/**
 * Registers a tool whose results are ready for the agent.
 * @template Input
 * @param {ModelContext} context
 * @param {Tool<Input>} tool
 * @param {readonly string[]} [exposedTo]
 * @returns {Registration}
 */
export function register(context, tool, exposedTo) {
  const controller = new AbortController();
  const { signal } = controller;
  /** @type {BrowserTool} */
  const browserTool = {
    ...tool,
    // Polyfills pass no second argument.
    execute: (input, call) =>
      tool.execute(input ?? /** @type {Input} */ ({}), { ...call, signal: call?.signal ?? new AbortController().signal }),
  };
  const attempt = async () => {
    try {
      await context.registerTool(browserTool, { signal, exposedTo });
    } catch (error) {
      // A polyfill cannot reach other origins. The tool still serves the agents in this one.
      if (!exposedTo?.length || !isNamed(error, "NotSupportedError")) throw error;
      await context.registerTool(browserTool, { signal });
    }
  };
  return { ready: attempt(), signal, unregister: () => controller.abort() };
}

/**
 * @param {unknown} error
 * @param {string} name
 */
export function isNamed(error, name) {
  return /** @type {Error | undefined} */ (error)?.name === name;
}

/**
 * @param {string} name
 * @param {unknown} error
 */
export function reportRejection(name, error) {
  console.error(`webmcp: cannot register ${name}:`, error);
}
