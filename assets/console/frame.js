import { decodedPath } from "../src/page/paths.js";
import { find } from "./dom.js";

/** @param {{pathname: string, search: string, hash: string}} url */
export const linkOf = ({ pathname, search, hash }) => pathname + search + hash;

/**
 * Runs the frame that shows a page as people see it. The function that it returns turns the frame to a URL.
 * @param {(link: string) => void} onNavigate Called when a link in the frame is followed.
 */
export function startFrame(onNavigate) {
  const frame = find("iframe", "page-frame");
  /** Where the frame is, or has been sent. */
  let current = "";
  /** The anchor to go to once the page has loaded. */
  let anchor = "";

  /** @param {string} link */
  function go(link) {
    current = link;
    frame.contentWindow?.location.replace(location.origin + link);
  }

  // A frame that navigates to an anchor scrolls the console too, so the scrolling is done here and then undone.
  function scrollToAnchor() {
    const page = frame.contentDocument;
    const id = decodedPath({ pathname: anchor.slice(1) });
    const target = page?.getElementById(id) ?? page?.getElementsByName(id)[0];
    if (target || !anchor) {
      const { scrollX, scrollY } = window;
      (target ?? page?.documentElement)?.scrollIntoView({ behavior: "instant" });
      scrollTo(scrollX, scrollY);
    } else {
      go(current + anchor); // The page's scripts may know it, as an API viewer's do.
    }
    anchor = "";
  }

  frame.addEventListener("load", () => {
    const framed = frame.contentDocument?.location;
    if (framed?.origin !== location.origin) return;
    const follow = () => {
      if (linkOf(framed) !== current) onNavigate((current = linkOf(framed)) + (framed.hash ? "" : anchor));
    };
    frame.contentWindow?.navigation?.addEventListener("currententrychange", follow);
    frame.contentWindow?.addEventListener("hashchange", follow);
    follow();
    if (anchor) scrollToAnchor();
  });

  return (/** @type {URL} */ url) => {
    const framed = frame.contentDocument?.location;
    anchor = url.hash.startsWith("#/") ? "" : url.hash;
    const link = anchor ? url.pathname + url.search : linkOf(url);
    if (framed && linkOf(framed) === link) scrollToAnchor();
    else go(link);
  };
}
