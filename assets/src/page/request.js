/**
 * @typedef {object} RequestTemplate
 * @property {string} method
 * @property {string} url A path and query, with a `{name}` for each parameter that goes there.
 */

const placeholder = /\{([^{}]+)\}/g;
const longestErrorBody = 2000;

/**
 * Carries out a `request` tool. The server has checked the input, also that no value climbs out of its path segment.
 * @param {RequestTemplate} template
 * @param {Record<string, unknown>} input
 * @param {AbortSignal} signal
 */
export async function sendRequest({ method, url }, input, signal) {
  const values = new Map(Object.entries(input));
  const placed = new Set([...url.matchAll(placeholder)].map(([, name]) => name));
  const rest = [...values].filter(([name]) => !placed.has(name));
  const hasBody = method !== "GET" && method !== "DELETE";

  /** @param {string} text */
  const fill = (text) => text.replace(placeholder, (_, name) => encode(values.get(name) ?? ""));
  const [path = "", query = ""] = url.split(/\?(.*)/);
  const pairs = query.split("&").filter((pair) => {
    const name = pair.match(/^[^=]*=\{([^{}]+)\}$/)?.[1];
    return name ? values.has(name) : pair;
  });
  const added = hasBody ? [] : rest.flatMap(([name, value]) => [value].flat().map((item) => `${encode(name)}=${encode(item)}`));
  const search = [...pairs.map(fill), ...added].join("&");
  const target = fill(path) + (search && `?${search}`);

  const response = await fetch(location.origin + target, {
    method,
    signal,
    mode: "same-origin", // Also for redirects.
    ...(hasBody && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(Object.fromEntries(rest)) }),
  }).catch((error) => {
    throw new Error(
      `${method} ${target} failed (${error.message}): the site is down, redirects elsewhere, or forbids it by its connect-src policy.`,
    );
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${target} answered HTTP ${response.status}. ${text.slice(0, longestErrorBody)}`.trim());
  return text || undefined;
}

/** @param {unknown} value */
function encode(value) {
  return encodeURIComponent(typeof value === "string" ? value : JSON.stringify(value));
}
