// What only some pages and some calls need. It is a module of its own, which keeps the bootstrap within 4 KB.
export { withRendered } from "./rendered.js";
export { showInPlace } from "./router.js";
export { followDeepLinks, linkedURL } from "./viewers.js";
