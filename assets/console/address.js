// The console's own URL holds what is on show, so that reload, Back and a shared link restore it:
// the search in its query, and the page after its "#".

/** @param {{search?: string, hash?: string}} parts */
function addressWith(parts) {
  return Object.assign(new URL(location.href), parts).href;
}

/**
 * Adds a history entry, unless nothing would change.
 * @param {{search?: string, hash?: string}} parts
 */
export function pushAddress(parts) {
  if (addressWith(parts) !== location.href) history.pushState(null, "", addressWith(parts));
}

/** @param {{search?: string, hash?: string}} parts */
export function replaceAddress(parts) {
  history.replaceState(null, "", addressWith(parts));
}

/**
 * Calls restore now, and after Back or Forward.
 * @param {() => unknown} restore
 */
export function onAddress(restore) {
  addEventListener("popstate", restore);
  restore();
}
