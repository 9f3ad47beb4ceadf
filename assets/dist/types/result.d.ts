/** @import { ToolResult } from "./types.js" */
import type { ToolResult } from "./types.js";
/**
 * Runs a site's tool and turns whatever comes of it into an MCP result. It never rejects.
 * @param {() => unknown} run
 * @param {(error: unknown) => unknown} [onError]
 * @returns {Promise<ToolResult>}
 */
export declare function normalize(run: () => unknown, onError?: (error: unknown) => unknown): Promise<ToolResult>;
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
