import assert from "node:assert/strict";
import test from "node:test";
import { normalize } from "../src/result.js";

const text = (text) => ({ content: [{ type: "text", text }] });
const failure = (message) => ({ ...text(message), isError: true });
const throwing = (value) => () => {
  throw value;
};
const circular = (value) => Object.assign(value, { self: value });

for (const [name, run, want] of [
  ["a result with content is unchanged", () => ({ content: [1], isError: true, extra: 2 }), { content: [1], isError: true, extra: 2 }],
  ["undefined is empty", () => undefined, { content: [] }],
  ["null is empty", () => null, { content: [] }],
  ["a string is text", () => "42", text("42")],
  ["the empty string is text", () => "", text("")],
  ["zero is JSON", () => 0, text("0")],
  ["false is JSON", () => false, text("false")],
  ["an array is JSON", () => [1, "a"], text('[1,"a"]')],
  ["content that is no array is JSON", () => ({ content: "a" }), text('{"content":"a"}')],
  ["a promise is awaited", async () => ({ a: 1 }), text('{"a":1}')],
]) {
  test(name, async () => assert.deepEqual(await normalize(run, { onError: assert.fail }), want));
}

for (const [name, run, want] of [
  ["a thrown error", throwing(new Error("broken")), /^broken$/],
  ["a rejection", () => Promise.reject(new DOMException("stopped", "AbortError")), /^stopped$/],
  ["a returned error", () => new TypeError("wrong"), /^wrong$/],
  ["a thrown string", throwing("no"), /^no$/],
  ["a thrown object", throwing({ code: 7 }), /^\{"code":7\}$/],
  ["a thrown undefined", throwing(undefined), /^undefined$/],
  ["a thrown BigInt", throwing(7n), /^7$/],
  ["a thrown circular object", throwing(circular({})), /^\[object Object\]$/],
  ["a thrown circular object without a prototype", throwing(circular(Object.create(null))), /^\[object Object\]$/],
  ["a circular result", () => circular({}), /circular/],
  ["a circular result with content", () => circular({ content: [] }), /circular/],
  ["a BigInt", () => 7n, /BigInt/],
  ["a function", () => () => {}, /function/],
]) {
  test(`${name} is a failure`, async () => {
    const seen = [];
    const result = await normalize(run, { onError: (error) => seen.push(error) });
    assert.match(result.content[0].text, want);
    assert.deepEqual(result, failure(result.content[0].text));
    assert.equal(seen.length, 1);
  });
}

test("onError cannot spoil the answer", async (t) => {
  t.mock.method(console, "error", () => {});
  for (const onError of [throwing("worse"), () => Promise.reject("worse"), () => new Promise(() => {})]) {
    assert.deepEqual(await normalize(throwing("bad"), { onError }), failure("bad"));
  }
  await new Promise(setImmediate);
  assert.equal(console.error.mock.callCount(), 2);
});
