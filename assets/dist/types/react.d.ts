import type { Tool, ToolOptions } from "./types.js";
export type ToolState = {
    status: "registering" | "registered" | "unsupported" | "error";
    /**
     * Why the browser refused the tool.
     */
    error: Error | null;
};
export type HookOptions<Input, Output> = {
    /**
     * The tool is offered unless this is false.
     */
    enabled?: boolean;
    /**
     * Reshapes what `execute` returned.
     */
    formatOutput?: (result: Output, input: Input) => unknown;
    /**
     * Told of each call that fails.
     */
    onError?: (error: unknown) => unknown;
};
/**
 * @typedef {object} ToolState
 * @property {"registering" | "registered" | "unsupported" | "error"} status
 * @property {Error | null} error Why the browser refused the tool.
 */
/**
 * @template Input, Output
 * @typedef {object} HookOptions
 * @property {boolean} [enabled] The tool is offered unless this is false.
 * @property {(result: Output, input: Input) => unknown} [formatOutput] Reshapes what `execute` returned.
 * @property {(error: unknown) => unknown} [onError] Told of each call that fails.
 */
/**
 * Offers a tool to agents while the component is mounted and `enabled`.
 * @template [Input=Record<string, unknown>]
 * @template [Output=unknown]
 * @param {Tool<Input, Output> & ToolOptions & HookOptions<Input, Output>} options
 * @returns {{supported: boolean, registered: boolean, error: Error | null}}
 */
export declare function useWebMCP<Input = Record<string, unknown>, Output = unknown>({ execute, enabled, formatOutput, onError, exposedTo, ...definition }: Tool<Input, Output> & ToolOptions & HookOptions<Input, Output>): {
    supported: boolean;
    registered: boolean;
    error: Error | null;
};
/**
 * Offers a tool to agents while the component is mounted.
 * @template [Input=Record<string, unknown>]
 * @param {Tool<Input>} tool
 * @param {ToolOptions} [options]
 * @param {readonly unknown[]} [deps] The tool is registered afresh when one of these changes.
 * @returns {ToolState}
 */
export declare function useWebMcpTool<Input = Record<string, unknown>>(tool: Tool<Input>, options?: ToolOptions, deps?: readonly unknown[]): ToolState;
export type Progress = {
    phase: ToolState["status"] | "unknown" | "disabled";
    error: Error | null;
};
