/** @import { ToolDefinition, ToolResult } from "../src/types.js" */
import { create, onSubmit, reporting, size } from "./dom.js";

/**
 * @typedef {object} Schema
 * @property {string | string[]} [type]
 * @property {string} [description]
 * @property {unknown[]} [enum]
 * @property {unknown} [default]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 */

const hints = { readOnlyHint: "read only", consequentialHint: "consequential" };

/**
 * A form that calls a tool. It leaves judging the input to the tool, so that it shows the errors that an agent gets.
 * @param {ToolDefinition} definition
 * @param {(input: Record<string, unknown>, signal: AbortSignal) => Promise<unknown>} run
 * @param {string} [caveat]
 */
export function toolForm({ name, description, inputSchema, annotations }, run, caveat) {
  const { properties = {}, required = [] } = /** @type {Schema} */ (inputSchema ?? {});
  const fields = Object.entries(properties)
    .sort(([a], [b]) => Number(required.includes(b)) - Number(required.includes(a)))
    .map(([key, schema]) => field(key, schema, required.includes(key)));
  const note = create("p", { className: "note", role: "status" }, caveat ?? "");
  const output = create("pre", { tabIndex: 0, hidden: true });
  const form = create(
    "form",
    { ariaLabel: name, noValidate: true },
    create("p", {}, description),
    create("div", { className: "fields" }, ...fields.map(({ label }) => label)),
    create("button", {}, "Call"),
    note,
    output,
  );

  const call = reporting(note, "Calling…", async (signal) => {
    output.hidden = true;
    const started = performance.now();
    const result = await run(Object.fromEntries(fields.flatMap(({ entry }) => entry())), signal);
    const elapsed = Math.round(performance.now() - started);
    Object.assign(output, { textContent: readable(result), hidden: false });
    if (/** @type {ToolResult} */ (result).isError) throw new Error("The tool reports an error.");
    return `${size(JSON.stringify(result))} in ${elapsed} ms`;
  });
  onSubmit(form, call);

  const tags = Object.entries(hints).filter(([hint]) => annotations?.[hint]);
  const summary = create("summary", {}, create("code", {}, name), ...tags.map(([, text]) => create("span", { className: "tag" }, text)));
  return create("details", { id: `tool-${name}` }, summary, form);
}

/**
 * Shows the text in a result as text, as an MCP client gets it, and the rest as JSON.
 * @param {unknown} result
 */
function readable(result) {
  const json = (/** @type {unknown} */ value) => JSON.stringify(value, null, 2);
  const { markdown, ...rest } = Object(result);
  if (typeof markdown === "string") return `${markdown.trimEnd()}\n\n${json(rest)}`;
  if (!Array.isArray(rest.content)) return json(result);
  return rest.content.map((/** @type {{text?: string}} */ part) => part.text ?? json(part)).join("\n\n");
}

/**
 * @param {string} name
 * @param {Schema} schema
 * @param {boolean} required
 */
function field(name, schema, required) {
  const choices = schema.enum ?? (schema.type === "boolean" ? [true, false] : undefined);
  const placeholder = schema.default === undefined ? String(schema.type ?? "JSON") : JSON.stringify(schema.default);
  const control = choices ? menu(choices) : textBox(placeholder, schema);
  control.name = name;
  const heading = [create("code", {}, name), required ? " (required)" : ""];
  return {
    label: create("label", {}, ...heading, control, create("small", {}, [schema.description, range(schema)].filter(Boolean).join(". "))),
    /** @returns {[string, unknown][]} */
    entry() {
      if (control.value === "") return [];
      return [[name, schema.type === "string" && !choices ? control.value : parse(control.value)]];
    },
  };
}

/** @param {Schema} schema */
function range({ minimum, maximum }) {
  if (minimum === undefined) return maximum === undefined ? "" : `At most ${maximum}`;
  return maximum === undefined ? `At least ${minimum}` : `From ${minimum} to ${maximum}`;
}

/**
 * @param {string} placeholder
 * @param {Schema} schema
 */
function textBox(placeholder, { type, minimum, maximum }) {
  const isNumber = type === "integer" || type === "number";
  const limits = isNumber && { type: "number", min: String(minimum ?? ""), max: String(maximum ?? ""), step: type === "number" ? "any" : "1" };
  return Object.assign(document.createElement("input"), { placeholder, autocapitalize: "off", spellcheck: false }, limits);
}

/** @param {unknown[]} choices */
function menu(choices) {
  const select = document.createElement("select");
  select.append(new Option(), ...choices.map((choice) => new Option(String(choice), JSON.stringify(choice))));
  return select;
}

/**
 * @param {string} text
 * @returns {unknown}
 */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
