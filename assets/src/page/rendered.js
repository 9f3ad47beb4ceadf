import { ask, endpoint } from "./server.js";

/** The length of Markdown from which a page is worth having even without what its scripts add. */
const usefulLength = 400;

/**
 * Completes a call of get_current_page. If the answer lacks text that is on screen, the server is asked again, with the
 * rendered document. It is not sent at first, since it is large, and firewalls distrust HTML in a request.
 * @param {Promise<unknown>} served The answer from the page as the server sends it.
 * @param {string} base
 * @param {string} page The route of the open page.
 * @param {object} input
 * @param {AbortSignal} signal
 */
export async function withRendered(served, base, page, input, signal) {
  const { markdown = "" } = /** @type {{markdown?: string}} */ (await served.catch(() => ({})));
  const known = new Set(words(markdown));
  const content = /** @type {HTMLElement | null} */ (document.querySelector("main,[role=main]"));
  // innerText leaves shadow trees out, so a page that seems to have no words is sent too.
  const shown = words(content?.innerText || document.body.innerText);
  if (shown.filter((word) => !known.has(word)).length < shown.length / 10) return served;
  const url = endpoint(base, `call/get_current_page?${new URLSearchParams({ page, input: JSON.stringify(input) })}`);
  return ask(url, new Blob([serialize()], { type: "text/html" }), signal).catch((error) => {
    if (markdown.length < usefulLength) throw error;
    return served;
  });
}

/** @param {string} text */
function words(text) {
  // CSS may change the letter case of innerText.
  return text.toLowerCase().match(/\p{L}+/gu) ?? [];
}

/** Returns the document with its open shadow trees, and without the code of its scripts and styles. */
function serialize() {
  const root = document.documentElement;
  const html = root.getHTML({ shadowRoots: shadowRoots(root) }).replace(/(<(script|style)\b[^>]*>).*?(<\/\2>)/gs, "$1$3");
  return /** @type {HTMLElement} */ (root.cloneNode()).outerHTML.replace("</html>", "") + html;
}

/**
 * @param {ParentNode} parent
 * @returns {ShadowRoot[]}
 */
function shadowRoots(parent) {
  return [...parent.querySelectorAll("*")].flatMap(({ shadowRoot }) => (shadowRoot ? [shadowRoot, ...shadowRoots(shadowRoot)] : []));
}
