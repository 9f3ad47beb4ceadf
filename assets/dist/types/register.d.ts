/** @import { Call, Registration, Tool, ToolDefinition, ToolOptions } from "./types.js" */
import type { Call, Registration, Tool, ToolDefinition, ToolOptions } from "./types.js";
export type BrowserTool = ToolDefinition & {
    execute: (input: never, call?: Partial<Call>) => unknown;
};
export type Registry = {
    registerTool: (tool: BrowserTool, options?: ToolOptions & {
        signal?: AbortSignal;
    }) => Promise<void>;
    /**
     * Tells agents that more tools are on their way.
     */
    waitForToolsUntil?: (registered: Promise<unknown>) => void;
};
export type ModelContext = Registry & Partial<EventTarget>;
/**
 * @typedef {ToolDefinition & {execute: (input: never, call?: Partial<Call>) => unknown}} BrowserTool
 * @typedef {object} Registry
 * @property {(tool: BrowserTool, options?: ToolOptions & {signal?: AbortSignal}) => Promise<void>} registerTool
 * @property {(registered: Promise<unknown>) => void} [waitForToolsUntil] Tells agents that more tools are on their way.
 * @typedef {Registry & Partial<EventTarget>} ModelContext
 */
/** The page's WebMCP API, native or polyfilled. There is none on a server. */
export declare function modelContext(): ModelContext | undefined;
/**
 * Calls back as soon as the page has WebMCP. A polyfill announces itself by no event, so this polls for a while, and
 * looks again whenever a script has loaded.
 * @param {(context: ModelContext) => void} callback
 * @returns {() => void} Stops waiting.
 */
export declare function whenSupported(callback: (context: ModelContext) => void): () => void;
/**
 * Registers a tool whose results are ready for the agent.
 * @template Input
 * @param {ModelContext} context
 * @param {Tool<Input>} tool
 * @param {readonly string[]} [exposedTo]
 * @returns {Registration}
 */
export declare function register<Input>(context: ModelContext, tool: Tool<Input>, exposedTo?: readonly string[]): Registration;
/**
 * @param {unknown} error
 * @param {string} name
 */
export declare function isNamed(error: unknown, name: string): boolean;
/**
 * @param {string} name
 * @param {unknown} error
 */
export declare function reportRejection(name: string, error: unknown): void;
