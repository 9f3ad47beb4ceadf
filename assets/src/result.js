/** @import { ToolResult } from "./types.js" */

/**
 * Runs a site's tool and turns whatever comes of it into an MCP result. It never rejects.
 * @param {() => unknown} run
 * @param {(error: unknown) => unknown} [onError]
 * @returns {Promise<ToolResult>}
 */
export async function normalize(run, onError) {
  try {
    return success(await run());
  } catch (error) {
    // A handler that fails or hangs must not cost the agent its answer.
    (async () => onError?.(error))().catch(console.error);
    return failure(error);
  }
}

/**
 * @param {unknown} value
 * @returns {ToolResult}
 */
function success(value) {
  if (value instanceof Error) throw value;
  if (value === undefined || value === null) return { content: [] };
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (text === undefined) throw new TypeError(`The tool returned a ${typeof value}, which has no JSON form.`);
  const result = /** @type {ToolResult} */ (value);
  return Array.isArray(result.content) ? result : { content: [{ type: "text", text }] };
}

/**
 * A failure is returned, never thrown, because the browser hides a thrown message from the agent.
 * @param {unknown} error
 * @returns {ToolResult}
 */
export function failure(error) {
  return { content: [{ type: "text", text: describe(error) }], isError: true };
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function describe(error) {
  if (error instanceof Error) return error.message;
  if (typeof error === "string") return error;
  try {
    return JSON.stringify(error) ?? String(error);
  } catch {
    // An object without a prototype has no string form of its own.
    return error instanceof Object || typeof error !== "object" ? String(error) : "[object Object]";
  }
}
