// Hydrates the whole document, as Remix and Next.js do.
import { createElement as h, useEffect } from "react";
import { hydrateRoot } from "react-dom/client";

function Document() {
  useEffect(() => void (document.documentElement.dataset.hydrated = "yes"));
  return h(
    "html",
    { lang: "en" },
    h("head", null, h("meta", { charSet: "utf-8" }), h("title", null, "Tides")),
    h("body", null, h("div", { id: "app" }, "High water.")),
  );
}

hydrateRoot(document, h(Document), { onRecoverableError: console.error });
