/** @import { Offers } from "./offers.js" */
/** @import { Call, ToolDefinition } from "../types.js" */
import { reportRejection } from "../register.js";
import { normalize } from "../result.js";
import { importModule } from "./module.js";
import { decodedPath, pageKey } from "./paths.js";
import { sendRequest } from "./request.js";
import { ask, endpoint } from "./server.js";

/**
 * A Caddyfile tool, as custom.Set.Manifest lists it.
 * @typedef {object} CustomTool
 * @property {ToolDefinition} definition
 * @property {string[]} [exposedTo]
 * @property {string} [paths] A regular expression.
 * @property {string} [when]
 * @property {string} check The path of the endpoint that judges input.
 * @property {string} [script] The path of the module.
 * @property {string} [integrity] The module's hash.
 * @property {import("./request.js").RequestTemplate} [request]
 */

/** @param {string} base */
export async function listCustomTools(base) {
  return /** @type {{tools: CustomTool[]}} */ (await ask(endpoint(base, "tools.json"))).tools;
}

/**
 * @param {CustomTool} tool
 * @param {Record<string, unknown>} input
 * @param {Call} call
 */
export function runCustomTool({ definition, check, script, integrity, request }, input, call) {
  return normalize(async () => {
    const values = /** @type {typeof input} */ (await ask(location.origin + check, input, call.signal));
    if (request) return sendRequest(request, values, call.signal);
    const { default: execute } = await importModule(location.origin + script, integrity);
    if (typeof execute !== "function") throw new Error(`The script of ${definition.name} exports no default function.`);
    call.signal.throwIfAborted();
    return execute(values, call);
  });
}

/**
 * Offers the Caddyfile's tools, each on the pages where it applies.
 * @param {string} base
 * @param {Offers} offers
 */
export async function offerCustomTools(base, offers) {
  const tools = (await listCustomTools(base)).filter(hasValidSelector);
  offers.add(
    tools.map((tool) => ({
      tool: { ...tool.definition, execute: (input, call) => runCustomTool(tool, input, call) },
      exposedTo: tool.exposedTo,
      applies: () => (!tool.paths || onPath(tool.paths)) && (!tool.when || document.querySelector(tool.when) !== null),
    })),
  );
  window.navigation?.addEventListener("currententrychange", offers.review);
  // Without the Navigation API, a change to the page is the only sign of a new route.
  if (tools.some(({ when, paths }) => when || (paths && !window.navigation))) {
    new MutationObserver(offers.review).observe(document, { subtree: true, childList: true, attributes: true });
  }
}

/** @param {string} pattern */
function onPath(pattern) {
  const key = pageKey(location);
  const paths = new RegExp(pattern, "i");
  return [decodedPath(location), key, `${key}/`].some((spelling) => paths.test(spelling));
}

/** @param {CustomTool} tool */
function hasValidSelector({ definition, when }) {
  try {
    if (when) document.querySelector(when);
    return true;
  } catch (error) {
    reportRejection(definition.name, error);
    return false;
  }
}
