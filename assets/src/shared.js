/** @import { SearchProvider } from "./types.js" */

/**
 * @typedef {object} Shared
 * @property {{provider: SearchProvider}[]} searches The last one serves search_docs.
 * @property {boolean} [started] The bootstrap has run in this document.
 */

/**
 * The state that the bootstrap, the served runtime and any bundled copy of the package have in common.
 * @returns {Shared}
 */
export function shared() {
  const scope = /** @type {Record<symbol, Shared | undefined>} */ (/** @type {unknown} */ (globalThis));
  return (scope[Symbol.for("caddy-webmcp")] ??= { searches: [] });
}
