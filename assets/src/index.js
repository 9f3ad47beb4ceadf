export { useWebMCP, useWebMcpTool } from "./react.js";
export { registerSearchProvider, registerWebMcpTool } from "./runtime.js";
export * from "./types.js";
