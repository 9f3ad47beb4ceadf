/** @param {{number: number}} input */
export default function execute({ number }) {
  const examples = document.querySelectorAll("pre > code");
  const example = examples[number - 1];
  if (!example) throw new Error(`Choose an example from 1 to ${examples.length}.`);
  return example.textContent;
}
