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
 * Wraps work whose outcome is told in a line of text. Starting it again cancels the run before.
 * @template {unknown[]} Args
 * @param {HTMLElement} note
 * @param {(signal: AbortSignal, ...args: Args) => Promise<string>} work
 * @returns {(...args: Args) => Promise<void>}
 */
export function reporting(note, work) {
  let running = new AbortController();
  return async (...args) => {
    running.abort();
    const { signal } = (running = new AbortController());
    const [text, failed] = await work(signal, ...args).then(
      (text) => [text, false],
      (error) => [error.message, true],
    );
    if (signal.aborted) return;
    note.textContent = text;
    note.classList.toggle("error", failed);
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

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
