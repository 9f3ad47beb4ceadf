/**
 * An element that the console's page is known to have.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} id
 */
export function find(tag, id) {
  return /** @type {HTMLElementTagNameMap[Tag]} */ (document.querySelector(`${tag}#${id}`));
}

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Leaves an unchanged text alone, or a screen reader would announce it again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Wraps work whose outcome is told in a line of text. Starting it again cancels the run before.
 * @template {unknown[]} Args
 * @param {HTMLElement} note
 * @param {string} meanwhile What the line says until then.
 * @param {(signal: AbortSignal, ...args: Args) => Promise<string>} work
 * @returns {(...args: Args) => Promise<void>}
 */
export function reporting(note, meanwhile, work) {
  let running = new AbortController();
  return async (...args) => {
    running.abort();
    const { signal } = (running = new AbortController());
    Object.assign(note, { textContent: meanwhile, className: "note busy" });
    const [text, failed] = await work(signal, ...args).then(
      (text) => [text, false],
      (error) => [error.message, true],
    );
    if (signal.aborted) return;
    Object.assign(note, { textContent: text, className: failed ? "note error" : "note" });
  };
}

/**
 * @param {HTMLFormElement} form
 * @param {() => unknown} action
 */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function size(text) {
  const bytes = new Blob([text]).size;
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
