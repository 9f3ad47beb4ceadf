/** @import { ToolResult } from "./types.js" */

/**
 * Runs a site's tool and turns whatever comes of it into an MCP result. It never rejects.
 * @param {() => unknown} run
 * @param {object} [options]
 * @param {(error: unknown) => unknown} [options.onError]
 * @param {object} [options.outputSchema] With one, the value is not wrapped, since the schema describes the value.
 * @returns {Promise<unknown>}
 */
export async function normalize(run, { onError, outputSchema } = {}) {
  try {
    const value = await run();
    const wrapped = success(value);
    return outputSchema ? (value ?? wrapped) : wrapped;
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
