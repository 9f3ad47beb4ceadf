/** The server's answer to a request that it did not carry out. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * The URL of one of our endpoints. It is absolute, because a `<base href>` may name another origin.
 * @param {string} base
 * @param {string} path
 */
export function endpoint(base, path) {
  return `${location.origin}${base}_webmcp/${path}`;
}

/**
 * @param {string} base
 * @param {string} name The tool's name without the prefix.
 * @param {string} page The route of the open page.
 * @param {object} input
 * @param {AbortSignal} [signal]
 */
export function callBuiltin(base, name, page, input, signal) {
  return ask(endpoint(base, `call/${name}?page=${encodeURIComponent(page)}`), input, signal);
}

/**
 * Asks one of our endpoints for JSON: a POST if there is input, or else a GET.
 * @param {string} url
 * @param {unknown} [input] A value to send as JSON, or a Blob to send as it is.
 * @param {AbortSignal} [signal]
 * @returns {Promise<unknown>}
 */
export async function ask(url, input, signal) {
  const response = await fetch(url, {
    signal,
    // A redirect here is the site's way to a sign-in page.
    redirect: "manual",
    ...(input !== undefined && {
      method: "POST",
      body: input instanceof Blob ? input : new Blob([JSON.stringify(input)], { type: "application/json" }),
    }),
  }).catch((error) => {
    throw new Error(`The site could not be reached (${error.message}). Try again.`);
  });
  const { ok, status } = response;
  const body = await response.json().catch(() => undefined);
  if (ok && body) return body;
  if (typeof body?.error === "string") throw new Refusal(body.error, status);
  const advice = status >= 429 ? "Try again later." : "The user may need to sign in.";
  throw new Refusal(`The site refused the request (${status ? `HTTP ${status}` : "a redirect"}). ${advice}`, status);
}
