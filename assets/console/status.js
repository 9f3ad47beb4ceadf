/** @import { Site } from "./console.js" */
import { sleep } from "../src/page/sleep.js";
import { modelContext } from "../src/register.js";
import { describe } from "../src/result.js";
import { count, create, find, setText } from "./dom.js";

/**
 * @param {string} id
 * @param {string} text
 * @param {"good" | "busy" | "warn" | "bad" | ""} tone
 */
function setState(id, text, tone) {
  setText(find("p", id), text);
  find("p", id).className = `state ${tone}`;
}

export function showBrowser() {
  const supported = Boolean(modelContext());
  setState("browser-state", supported ? "Has WebMCP" : "No WebMCP", supported ? "good" : "");
  find("p", supported ? "browser-native" : isSecureContext ? "browser-lacking" : "browser-insecure").hidden = false;
}

/** @param {string} clause */
const sentence = (clause) => clause.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/\.?$/, ".");

/** @param {{cause: string, fix?: string}} [problem] */
function showProblem(problem) {
  find("div", "problem").hidden = !problem;
  setText(find("p", "problem-cause"), problem ? sentence(problem.cause) : "");
  setText(find("p", "problem-fix"), problem?.fix ? `To fix this, ${problem.fix}.` : "");
}

/** @param {Site} site */
function showIndex({ title, index: { state, pages, problem, leftOut } }) {
  setText(find("a", "site"), title);
  if (problem) setState("index-state", `Needs attention: ${count(pages, "page")}`, "warn");
  else if (state === "ready") setState("index-state", `Ready: ${count(pages, "page")}`, "good");
  else setState("index-state", `Building: ${count(pages, "page")} so far`, "busy");
  showProblem(problem);
  find("div", "left-out").hidden = leftOut.length === 0;
  find("ul", "left-out-list").replaceChildren(...leftOut.map((group) => create("li", {}, `${group.label}: ${count(group.count, "URL")}`)));
}

/** How long to wait between two looks at the index, in milliseconds. Each costs the upstream a few requests. */
const pauses = { building: 1000, settled: 5000 };

/**
 * Keeps the index card current for as long as the console is open, and yields each description of the site.
 * @param {() => Promise<Site>} fetchSite
 */
export async function* watchIndex(fetchSite) {
  for (;;) {
    const site = await fetchSite().catch((error) => {
      setState("index-state", "Unavailable", "bad");
      showProblem({ cause: describe(error) });
      find("div", "left-out").hidden = true;
    });
    if (site) {
      showIndex(site);
      yield site;
    }
    await sleep(site?.index.state === "building" && !site.index.problem ? pauses.building : pauses.settled);
    if (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}
