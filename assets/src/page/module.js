const bootstrap = /** @type {HTMLScriptElement | null} */ (document.currentScript);

/**
 * A policy of hashes with 'strict-dynamic' lets this script load others through an element, but not by import().
 * Nor can import() give the hash that an Integrity-Policy demands. Once a link has loaded the module, import() has
 * nothing left to fetch.
 * @param {string} href
 * @param {string} [integrity]
 */
export async function importModule(href, integrity = "") {
  const link = Object.assign(document.createElement("link"), { rel: "modulepreload", href, nonce: bootstrap?.nonce });
  // The bootstrap has a hash only where a policy demands one. Elsewhere a proxy is free to minify the module.
  if (bootstrap?.integrity) link.integrity = integrity;
  if (link.relList.supports(link.rel)) {
    await new Promise((settled) => {
      link.onload = link.onerror = settled;
      document.head.append(link);
    });
    link.remove();
  }
  return import(href);
}
