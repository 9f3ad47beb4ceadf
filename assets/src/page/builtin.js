/** @import { Offers } from "./offers.js" */
/** @import { ToolDefinition } from "../types.js" */
import { whenSupported } from "../register.js";
import { failure } from "../result.js";
import { shared } from "../shared.js";
import { importModule } from "./module.js";
import { startNavigator } from "./navigator.js";
import { keepOffers } from "./offers.js";
import { callBuiltin, endpoint } from "./server.js";

/**
 * What assets.Bootstrap writes into the script.
 * @typedef {object} Config
 * @property {string} base
 * @property {string} prefix
 * @property {string[]} [exposedTo]
 * @property {string} lazyIntegrity
 * @property {(ToolDefinition & {readOnly: boolean})[]} tools
 */

const defaultSearchLimit = 10;

/**
 * Offers the built-in tools once the page has WebMCP.
 * @param {Config} config
 * @param {(offers: Offers) => Promise<void>} [offerMore]
 */
export function start({ base, prefix, exposedTo, tools, lazyIntegrity }, offerMore) {
  // Routers that swap whole documents may run the script again.
  if (shared().started) return;
  shared().started = true;

  whenSupported((context) => {
    /** @type {() => Promise<typeof import("./lazy.js")>} */
    const load = () => importModule(endpoint(base, "lazy.js"), lazyIntegrity);
    const navigator = startNavigator(load);

    /**
     * @param {string} name
     * @param {Record<string, unknown>} input
     * @param {AbortSignal} signal
     */
    async function run(name, input, signal) {
      const open = await navigator.page();
      const call = callBuiltin(base, name, open, input, signal);
      if (name === "get_current_page" && !navigator.isLeaving()) {
        const [lazy] = await Promise.allSettled([load(), call]);
        if (lazy.status === "fulfilled") return lazy.value.withRendered(call, base, open, input, signal);
      }
      const search = name === "search_docs" && shared().searches.at(-1);
      if (search) {
        // The server is asked only to judge the input.
        await call.catch((error) => {
          if (error.status === 400) throw error;
        });
        const { query, limit } = /** @type {{query: string, limit?: number | null}} */ (input);
        const groups = await search.provider.search(query, limit ?? defaultSearchLimit);
        return groups.map(({ group, result }) => ({ group, results: result }));
      }
      const result = await call;
      if (name === "navigate") {
        const { routePath, page } = /** @type {{routePath: string, page: {title: string}}} */ (result);
        await navigator.go(routePath, page.title);
      }
      return result;
    }

    const offers = keepOffers(context);
    offers.add(
      tools.map(({ name, readOnly, ...definition }) => ({
        exposedTo,
        tool: {
          ...definition,
          name: prefix + name,
          annotations: { readOnlyHint: readOnly, untrustedContentHint: true },
          execute: (input, { signal }) => run(name, input, signal).catch(failure),
        },
      })),
    );
    const offered = offerMore?.(offers);
    if (offered) context.waitForToolsUntil?.(offered);
  });
}
