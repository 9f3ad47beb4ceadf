// Renders one hook under StrictMode with whatever props a test gives, and records what comes of it.
import { createElement, StrictMode, version } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { registerSearchProvider, useWebMCP, useWebMcpTool } from "caddy-webmcp";
import { Counter } from "../../../examples/custom-tools/react/Counter.tsx";

const states = [];

function Probe({ hook, answer = "first", reversed, exposedTo, deps = [], ...rest }) {
  const tool = {
    name: "probe",
    description: "Probes.",
    inputSchema: reversed ? { properties: {}, type: "object" } : { type: "object", properties: {} },
    execute({ fail }, { signal }) {
      if (fail) throw new Error("broken");
      return signal.aborted || answer;
    },
    ...rest,
  };
  const { error, ...state } = hook === "useWebMCP" ? useWebMCP({ ...tool, exposedTo }) : useWebMcpTool(tool, { exposedTo }, deps);
  const text = [...Object.values(state), error?.name ?? "none"].join(" ");
  if (states.at(-1) !== text) states.push(text);
  return createElement("output", null, text);
}

const root = createRoot(document.body.appendChild(document.createElement("div")));
const show = (element) => flushSync(() => root.render(createElement(StrictMode, null, element)));

Object.assign(window, {
  version,
  states,
  registerSearchProvider,
  render: (props) => show(props && createElement(Probe, { key: props.hook, ...props })),
  renderExample: () => show(createElement(Counter)),
  state: () => document.querySelector("output").textContent,
});
