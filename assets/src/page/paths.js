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
