/** @import { Builtin } from "./console.js" */
import { sleep } from "../src/page/router.js";
import { modelContext } from "../src/register.js";
import { describe } from "../src/result.js";
import { count, find } from "./dom.js";

/**
 * @param {string} id
 * @param {string} text
 * @param {"good" | "busy" | ""} [tone]
 */
function setState(id, text, tone = "") {
  Object.assign(find("p", id), { textContent: text, className: `state ${tone}` });
}

export function showBrowser() {
  const supported = Boolean(modelContext());
  setState("browser-state", supported ? "Has WebMCP" : "No WebMCP", supported ? "good" : "");
  find("p", supported ? "browser-native" : isSecureContext ? "browser-lacking" : "browser-insecure").hidden = false;
}

/** @param {string | null} path */
export function showMCP(path) {
  (path ? find("div", "mcp") : find("p", "mcp-off")).hidden = false;
  if (!path) return;
  const address = find("input", "mcp-url");
  const button = find("button", "mcp-copy");
  address.value = new URL(path, location.origin).href;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(address.value);
      button.textContent = "Copied";
      await sleep(1500);
      button.textContent = "Copy";
    } catch {
      // Plain HTTP has no clipboard: leave the address ready for the keyboard.
      address.select();
    }
  });
}

/**
 * Shows the crawl's progress, and resolves when there is no more to show.
 * @param {Builtin} [getSiteInfo]
 */
export async function watchIndex(getSiteInfo) {
  if (!getSiteInfo) return setState("index-state", "Unknown: get_site_info is off");
  for (;;) {
    try {
      const { title, index } = /** @type {{title: string, index: {state: string, pages: number}}} */ (await getSiteInfo({}));
      find("a", "site").textContent = title || location.host;
      if (index.state === "ready") return setState("index-state", `Ready: ${count(index.pages, "page")}`, "good");
      setState("index-state", `Building: ${count(index.pages, "page")} so far`, "busy");
      await sleep(1000);
    } catch (error) {
      setState("index-state", describe(error));
      await sleep(10_000);
    }
  }
}
