/** @import { ToolResult } from "./types.js" */
import type { ToolResult } from "./types.js";
/**
 * Runs a site's tool and turns whatever comes of it into an MCP result. It never rejects.
 * @param {() => unknown} run
 * @param {object} [options]
 * @param {(error: unknown) => unknown} [options.onError]
 * @param {object} [options.outputSchema] With one, the value is not wrapped, since the schema describes the value.
 * @returns {Promise<unknown>}
 */
export declare function normalize(run: () => unknown, { onError, outputSchema }?: {
    onError?: (error: unknown) => unknown;
    outputSchema?: object;
}): Promise<unknown>;
/**
 * A failure is returned, never thrown, because the browser hides a thrown message from the agent.
 * @param {unknown} error
 * @returns {ToolResult}
 */
export declare function failure(error: unknown): ToolResult;
/**
 * @param {unknown} error
 * @returns {string}
 */
export declare function describe(error: unknown): string;
