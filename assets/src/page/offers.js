/** @import { ModelContext } from "../register.js" */
/** @import { Registration, Tool } from "../types.js" */
import { isNamed, register, reportRejection } from "../register.js";

/**
 * A tool of ours. It is registered while it applies and the site has no tool of that name.
 * @typedef {object} Offer
 * @property {Tool} tool
 * @property {string[]} [exposedTo]
 * @property {() => boolean} [applies]
 * @property {Registration} [held]
 */

/**
 * @typedef {object} Offers
 * @property {(offers: Offer[]) => void} add
 * @property {() => void} review Soon brings the browser's list in step with the offers.
 */

/**
 * @param {ModelContext} context
 * @returns {Offers}
 */
export function keepOffers(context) {
  /** @type {Map<string, Offer>} */
  const offers = new Map();
  let scheduled = false;

  /** @param {Offer} [offer] */
  function withdraw(offer) {
    offer?.held?.unregister();
    delete offer?.held;
  }

  /** @param {Offer} offer */
  function hold(offer) {
    const { name } = offer.tool;
    const held = (offer.held = register(context, offer.tool, offer.exposedTo));
    held.ready.catch((error) => {
      if (held.signal.aborted) return;
      withdraw(offer);
      // The site has the name. The next change to the list is the time to try again.
      if (isNamed(error, "InvalidStateError")) return;
      offers.delete(name);
      reportRejection(name, error);
    });
  }

  function reviewNow() {
    scheduled = false;
    const taken = formTools();
    for (const [name, offer] of offers) {
      if (taken.includes(name) || offer.applies?.() === false) withdraw(offer);
      else if (!offer.held) hold(offer);
    }
  }

  function review() {
    if (!scheduled) setTimeout(reviewNow);
    scheduled = true;
  }

  // The browser refuses a second tool of one name, so ours must be gone before the site's call arrives.
  // Some browsers freeze the context. There this fails quietly, and a name stays with whoever registered it first.
  const { registerTool } = context;
  /** @type {typeof registerTool} */
  const yieldName = (tool, options) => {
    const offer = offers.get(tool?.name);
    if (offer?.held?.signal !== options?.signal) withdraw(offer);
    return registerTool.call(context, tool, options);
  };
  Reflect.set(context, "registerTool", yieldName);
  // The same goes for a form, which the browser registers a moment after it appears.
  new MutationObserver(() => {
    for (const name of formTools()) withdraw(offers.get(name));
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["toolname", "tooldescription"] });
  context.addEventListener?.("toolchange", review);

  return {
    add(added) {
      for (const offer of added) offers.set(offer.tool.name, offer);
      reviewNow();
    },
    review,
  };
}

/** The names of the page's declarative tools. */
function formTools() {
  return [...document.querySelectorAll("form[toolname][tooldescription]")].map((form) => form.getAttribute("toolname") ?? "");
}
