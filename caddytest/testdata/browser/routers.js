// One small router of each kind that sites use. The script tag's data-kind chooses.
const { kind } = document.currentScript.dataset;
let turns = 0;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Renders late, so that an answer which comes too early is noticed.
async function render(url) {
  const turn = ++turns;
  const next = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
  if (kind === "delegated") document.title = next.title;
  await pause(120);
  if (turn === turns) show(next.title, next.querySelector("main"));
}

function show(title, main) {
  document.title = title;
  document.querySelector("main").replaceWith(main);
}

function follow(event, link) {
  event.preventDefault();
  history.pushState({ index: history.length }, "", link.href);
  render(link.href);
}

const ownLinks = () => document.querySelectorAll("nav a").forEach((link) => (link.onclick = (event) => follow(event, link)));

({
  // VitePress, Astro, Material's instant loading, SvelteKit.
  delegated() {
    document.addEventListener("click", (event) => follow(event, event.target.closest("a")));
  },
  // Turbo, pjax: the address changes last.
  "address-last"() {
    document.addEventListener("click", async (event) => {
      event.preventDefault();
      const { href } = event.target.closest("a");
      await render(href);
      history.pushState({}, "", href);
    });
  },
  // React Router 5, as in Docusaurus.
  "reads-event-state"() {
    ownLinks();
    addEventListener("popstate", (event) => event.state !== undefined && render(location.href));
  },
  // React Router 6 and 7, as in Rspress; Vue Router.
  "keeps-state"() {
    ownLinks();
    history.replaceState({ index: 0 }, "");
    addEventListener("popstate", () => {
      window.position = history.state?.index;
      render(location.href);
    });
  },
  next() {
    ownLinks();
    window.next = { router: { push: (href) => follow(new Event("click"), { href }) } };
  },
  "navigation-api"() {
    navigation.addEventListener("navigate", (event) => {
      if (!event.hashChange) event.intercept({ handler: () => render(event.destination.url) });
    });
  },

  // The rest cannot show the page.
  none() {
    history.replaceState({}, ""); // As Sphinx does.
    history.pushState = () => console.error("the address moved on a site without a router");
  },
  "gives-up"() {
    document.addEventListener("click", (event) => {
      event.preventDefault();
      setTimeout(() => location.assign(event.target.href), 100);
    });
  },
  "not-found"() {
    history.replaceState({ index: 0 }, "");
    addEventListener("popstate", (event) => event.state || show("Not found", document.createElement("main")));
  },
  analytics() {
    addEventListener("popstate", (event) => void event.state);
  },
})[kind]();
