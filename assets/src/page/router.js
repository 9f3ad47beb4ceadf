import { hashPath, pageKey } from "./paths.js";
import { sleep } from "./sleep.js";

/**
 * Shows a page without loading a document, if the site can.
 *
 * A router is reached as a person reaches it: by a click on a link, or by a move through history.
 * @param {URL} url
 * @param {string} title The title of the page at `url`.
 * @returns {Promise<boolean>} Whether the page is now on screen.
 */
export async function showInPlace(url, title) {
  const showsTitle = () => headline().includes(letters(title));
  /** @param {URL | Location | HTMLAnchorElement} other */
  const isTarget = (other) => other.origin === url.origin && other.search === url.search && pageKey(other) === pageKey(url);

  if (isTarget(location) && (location.pathname === url.pathname || showsTitle())) {
    if (hashPath(url) !== hashPath(location)) await routeByHash(url.hash || "#/");
    else if (url.hash) location.assign(new URL(url.hash, location.href));
    else {
      if (location.hash) history.pushState(history.state, "", location.href.split("#")[0]);
      scrollTo(0, 0);
    }
    return true;
  }
  // Without the Navigation API, a click that no router takes could not be stopped.
  if (!window.navigation) return false;

  const before = { page: pageKey(location), headline: headline(), text: document.body.textContent };
  const loads = holdBackLoads();

  /** @param {number} patience */
  async function rendered(patience) {
    for (let deadline = Date.now() + patience; !loads.asked && Date.now() < deadline; await sleep(10)) {
      const retitled = headline() !== before.headline;
      if (isTarget(location) && showsTitle()) {
        if (before.page === pageKey(url)) return true; // Only the query changed.
        // Two versions of a page have one title, and differ only in their text.
        if ((retitled || headings().includes(letters(title))) && document.body.textContent !== before.text) return true;
      } else if (retitled) {
        // Likely the router's own "not found": the page belongs to another build, such as another language's.
        deadline = Math.min(deadline, Date.now() + 300);
      }
    }
    return false;
  }

  try {
    // Routers such as React Router take clicks only on links that they rendered. Others take them on any link.
    const link = [...document.querySelectorAll("a")].find(
      (a) => isTarget(a) && (!a.hash || a.hash === url.hash) && !a.target && !a.hasAttribute("download"),
    );
    // Next.js heeds neither other links nor history entries that it did not make, but it shows its router.
    const next = window.next?.router;
    if (link) link.click();
    else if (next?.push) next.push(url.href);
    else clickNewLink(url);

    let patience = 5000;
    if (loads.asked && !link && !next && followsHistory()) {
      loads.asked = false;
      // What listens may be only analytics, which leaves links alone and is not worth a long wait.
      patience = [...document.links].some(hasFrameworkHandler) ? 3000 : 300;
      history.pushState(null, "", url);
      dispatchEvent(new PopStateEvent("popstate"));
      scrollTo({ top: 0, behavior: "instant" });
    }
    if (!(await rendered(patience))) return false;
    await sleep(30); // Lets the router's effects run, its scrolling among them.
    if (url.hash) location.replace(new URL(url.hash, location.href));
    return !loads.asked;
  } finally {
    loads.release();
  }
}

/**
 * Changes the hash, and waits for a router to change the text. A viewer that only scrolls never does.
 * @param {string} hash
 */
async function routeByHash(hash) {
  const text = document.body.textContent;
  location.hash = hash;
  for (let deadline = Date.now() + 1500; document.body.textContent === text && Date.now() < deadline; ) await sleep(10);
}

function headings() {
  return [...document.querySelectorAll("h1")].map((heading) => letters(heading.textContent));
}

function headline() {
  return [letters(document.title), ...headings()].join();
}

/** @param {string} text */
function letters(text) {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/**
 * React leaves an `onclick` on the links that it handles, and Vue a symbol.
 * @param {HTMLElement} link
 */
function hasFrameworkHandler(link) {
  return link.onclick !== null || Object.getOwnPropertySymbols(link).length > 0;
}

/** @param {URL} url */
function clickNewLink(url) {
  const link = document.createElement("a");
  link.href = url.href;
  // Without this, a `<base target>` would open another window.
  if (document.querySelector("base[target]")) link.target = "_self";
  document.body.append(link);
  link.click();
  link.remove();
}

/** Whether a script may render by history entries: it looks at an entry's state when told of a move. */
function followsHistory() {
  const { state } = history;
  let follows = false;
  const spy = {
    configurable: true,
    get() {
      follows = true;
      return state;
    },
  };
  Object.defineProperty(history, "state", spy);
  dispatchEvent(Object.defineProperty(new PopStateEvent("popstate"), "state", spy));
  Reflect.deleteProperty(history, "state");
  return follows;
}

/** Cancels every load of a new document until released, since a load would take the tool's answer with it. */
function holdBackLoads() {
  const { prototype } = NavigateEvent;
  const { intercept } = prototype;
  /** @type {NavigateEvent | undefined} */
  let intercepted;
  // An event does not tell whether a router has intercepted it.
  prototype.intercept = function (options) {
    intercept.call(this, options);
    intercepted = this;
  };
  /** @param {NavigateEvent} event */
  const cancel = (event) => {
    if (event === intercepted || event.destination.sameDocument || event.defaultPrevented) return;
    event.preventDefault();
    loads.asked = true;
  };
  const loads = {
    asked: false,
    release() {
      prototype.intercept = intercept;
      navigation.removeEventListener("navigate", cancel);
    },
  };
  navigation.addEventListener("navigate", cancel);
  return loads;
}
