/**
 * A URL's path as people write it.
 * @param {{pathname: string}} url
 */
export function decodedPath({ pathname }) {
  try {
    return decodeURIComponent(pathname);
  } catch {
    return pathname;
  }
}

/**
 * What the spellings of one page share: /a, /a/, /a.html and /a/index.html all give /a.
 * Routers and servers often spell a page differently.
 * @param {{pathname: string}} url
 */
export function pageKey(url) {
  return decodedPath(url).replace(/(\/index)?(\.html?)?\/?$/, "");
}

/**
 * The part of a URL's hash that a router reads as a path, such as "#/guide", or "" if the hash is an anchor.
 * @param {{hash: string}} url
 */
export function hashPath({ hash }) {
  return /^#\/[^?]*/.exec(hash)?.[0] ?? "";
}

/**
 * What names the page at a URL. Any other hash stays in the browser, since it may hold a token. So does a query or hash
 * that is too long to name a page, since a proxy would refuse every call that carries it.
 * @param {URL | Location} url
 */
export function routeOf(url) {
  return url.pathname + [url.search, hashPath(url)].filter((part) => part.length <= 2048).join("");
}
