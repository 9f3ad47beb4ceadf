import { sleep } from "../src/page/sleep.js";
import { find } from "./dom.js";

/** @param {string} word */
const shellQuote = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/**
 * How each client is given a server.
 * @type {Record<string, (name: string, url: string) => string>}
 */
const clients = {
  "Claude Code": (name, url) => `claude mcp add --transport http ${name} ${shellQuote(url)}`,
  Codex: (name, url) => `codex mcp add ${name} --url ${shellQuote(url)}`,
  "Gemini CLI": (name, url) => `gemini mcp add --transport http ${name} ${shellQuote(url)}`,
  "VS Code": (name, url) => `code --add-mcp ${shellQuote(JSON.stringify({ name, type: "http", url }))}`,
  "Cursor (mcp.json)": (name, url) => JSON.stringify({ mcpServers: { [name]: { url } } }),
};

/** @param {string} [url] The MCP address, unless that is switched off. */
export function showMCP(url) {
  (url ? find("div", "mcp") : find("p", "mcp-off")).hidden = false;
  if (!url) return;
  const [address, command, client] = [find("input", "mcp-url"), find("textarea", "mcp-command"), find("select", "mcp-client")];
  const name = new URL(url).hostname.replace(/\W+/g, "-").replace(/^-|-$/g, "");
  const showCommand = () => (command.value = clients[client.value]?.(name, url) ?? "");
  address.value = url;
  client.append(...Object.keys(clients).map((label) => new Option(label)));
  client.addEventListener("change", showCommand);
  showCommand();
  copyOnClick(find("button", "mcp-copy"), address);
  copyOnClick(find("button", "mcp-copy-command"), command);
}

/**
 * @param {HTMLButtonElement} button
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
function copyOnClick(button, field) {
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
      await sleep(1500);
      button.textContent = "Copy";
    } catch {
      // Plain HTTP has no clipboard: leave the text ready for the keyboard.
      field.select();
    }
  });
}
