/** @import { SearchProvider } from "./types.js" */
import type { SearchProvider } from "./types.js";
export type Shared = {
    /**
     * The last one serves search_docs.
     */
    searches: {
        provider: SearchProvider;
    }[];
    /**
     * The bootstrap has run in this document.
     */
    started?: boolean;
};
/**
 * @typedef {object} Shared
 * @property {{provider: SearchProvider}[]} searches The last one serves search_docs.
 * @property {boolean} [started] The bootstrap has run in this document.
 */
/**
 * The state that the bootstrap, the served runtime and any bundled copy of the package have in common.
 * @returns {Shared}
 */
export declare function shared(): Shared;
