import { decodedPath } from "./paths.js";
import { sleep } from "./sleep.js";

/**
 * The part of Swagger UI's system that its components get as props.
 * @typedef {object} SwaggerUI
 * @property {{taggedOperations(): {keySeq(): Iterable<string>}}} specSelectors
 * @property {{show(key: string[], shown: boolean): void, scrollToVirtualizedOperation?(key: string[]): void}} layoutActions
 */

const loadedAt = location.pathname;

/** Makes the viewers that would ignore one of our links to a section follow it. The others do so themselves. */
export function followDeepLinks() {
  const follow = () => {
    if (location.hash.startsWith("#/")) {
      followInElements();
      followInSwaggerUI().catch(() => {}); // The page is open all the same.
    } else if (location.hash && window.$docsify?.routerMode === "history") {
      reroute(`${location.pathname}?id=${location.hash.slice(1)}`); // It would take the hash for a part of the file's name.
    }
  };
  follow();
  addEventListener("hashchange", ({ oldURL }) => {
    follow();
    // Scalar chooses one of its descriptions only as it loads. The delay lets navigate answer.
    if (scalarDescription(location) !== scalarDescription(new URL(oldURL))) setTimeout(() => location.reload(), 100);
  });
}

/** The URL by which the server knows the open page. Two viewers move the address to one that only they can read. */
export function linkedURL() {
  const url = new URL(location.href);
  const description = scalarDescription(url);
  if (description) url.searchParams.set("api", description);
  if (elementsByPath()) url.pathname = loadedAt;
  return url;
}

/**
 * The name of the description at a URL, if the page is a Scalar that has several.
 * @param {{hash: string}} url
 */
function scalarDescription({ hash }) {
  return document.querySelector(".scalar-app .document-selector") && decodedPath({ pathname: hash.slice(1).replace(/\/.*/, "") });
}

/** Stoplight Elements routes by the path unless told otherwise. */
function elementsByPath() {
  return document.querySelector("elements-api:not([router]), elements-api[router=history]");
}

function followInElements() {
  const viewer = elementsByPath();
  if (viewer) reroute((viewer.getAttribute("basePath") ?? "").replace(/\/$/, "") + location.hash.slice(1));
}

/**
 * Has the page's router show another address in place of this one.
 * @param {string} address
 */
function reroute(address) {
  history.replaceState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Swagger UI reads the hash only as it loads, only with `deepLinking`, and only up to a slash in the operation's id. */
async function followInSwaggerUI() {
  if (!document.querySelector("#swagger-ui, .swagger-ui, script[src*=swagger-ui]")) return;
  const hash = location.hash;
  const link = `${decodeURIComponent(hash.slice(2))}/`;
  for (const deadline = Date.now() + 30_000; Date.now() < deadline && location.hash === hash; await sleep(100)) {
    const system = findSwaggerUI();
    const tag = [...(system?.specSelectors.taggedOperations().keySeq() ?? [])].find((name) => link.startsWith(`${name}/`));
    if (!system || tag === undefined) continue;
    const id = link.slice(tag.length + 1, -1);
    const key = id ? ["operations", tag, id] : ["operations-tag", tag];
    system.layoutActions.show(["operations-tag", tag], true);
    system.layoutActions.show(key, true);
    system.layoutActions.scrollToVirtualizedOperation?.(key); // A long list has elements only for what is in view.
    await sleep(50);
    document.getElementById(CSS.escape(key.join("-").replace(/\s/g, "_")))?.scrollIntoView();
    return;
  }
}

/**
 * Pages need not keep the system in a variable, but React keeps each element's component on it.
 * @returns {SwaggerUI | undefined}
 */
function findSwaggerUI() {
  const section = document.querySelector(".opblock-tag, .opblock") ?? {};
  let [, fiber] = Object.entries(section).find(([key]) => /^__react(Fiber|InternalInstance)/.test(key)) ?? [];
  while (fiber && !(fiber.memoizedProps?.layoutActions && fiber.memoizedProps.specSelectors)) fiber = fiber.return;
  return fiber?.memoizedProps;
}
