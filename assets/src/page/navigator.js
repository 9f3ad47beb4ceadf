import { routeOf } from "./paths.js";
import { sleep } from "./sleep.js";

/** @typedef {typeof import("./lazy.js")} Lazy */

/**
 * @typedef {object} Trip
 * @property {URL} url
 * @property {string} title
 * @property {(value?: unknown) => void} answer Lets the tool answer the agent.
 */

/**
 * Starts the loop that carries out `navigate`. Call it at start-up, outside any tool call: the browser answers a call
 * a second time, with the wrong result, if it can trace a page load back to it, and it traces through timers.
 * @param {() => Promise<Lazy>} load
 */
export function startNavigator(load) {
  /** @type {Trip[]} */
  const trips = [];
  /** @type {(value?: unknown) => void} */
  let wake;
  /** @type {URL | undefined} */
  let loading;
  const stay = () => (loading = undefined);

  /** @type {Promise<Lazy | void> | undefined} */
  let viewers;
  const findViewer = () => {
    if (window.$docsify || window.Scalar || document.querySelector("[id*=swagger],[src*=swagger],.swagger-ui,.scalar-app,elements-api")) {
      viewers ??= load().then((lazy) => (lazy.followDeepLinks(), lazy), () => {});
    }
    return viewers;
  };
  findViewer();

  /** @param {Trip} trip */
  async function travel({ url, title, answer }) {
    const start = location.href;
    // While a load is under way, only another load can replace it.
    const shown = !loading && (await load().then((lazy) => lazy.showInPlace(url, title)).catch(() => false));
    answer();
    if (shown) return;
    loading = url;
    await sleep(50); // The answer must leave before the document does.
    if (location.href === start) location.assign(url);
    else {
      // A router moved the address but not the page. Were it left so, this load would count as a scroll or a reload.
      history.replaceState(null, "", start);
      location.replace(url);
    }
    // The document may live on: in the back/forward cache, or because the user chose to stay.
    addEventListener("pagehide", stay);
    setTimeout(stay, 5000);
  }

  (async () => {
    for (;;) {
      const trip = trips.shift();
      await (trip ? travel(trip) : new Promise((resolve) => (wake = resolve)));
    }
  })();

  return {
    /** The route of the open page, or of the one that the agent was told is opening. */
    page: async () => routeOf(loading ?? (await findViewer())?.linkedURL() ?? location),

    /** Whether the document on screen is about to give way to that page. */
    isLeaving: () => loading !== undefined,

    /**
     * Resolves when it is time to answer: after a router has rendered the page, or just before the page loads.
     * @param {string} routePath
     * @param {string} title
     */
    go(routePath, title) {
      const url = new URL(routePath, location.origin);
      if (url.origin !== location.origin) throw new Error(`${routePath} is not on this site.`);
      return new Promise((answer) => {
        trips.push({ url, title, answer });
        wake();
      });
    },
  };
}
