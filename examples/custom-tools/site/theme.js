import { registerWebMcpTool } from "/_webmcp/runtime.js";

registerWebMcpTool({
  name: "set_theme",
  description: "Switches the page between light and dark.",
  inputSchema: { type: "object", properties: { theme: { enum: ["light", "dark"] } }, required: ["theme"] },
  execute({ theme }) {
    if (theme !== "light" && theme !== "dark") throw new Error('The theme is "light" or "dark".');
    document.documentElement.style.colorScheme = theme;
    return `The page is now ${theme}.`;
  },
});
