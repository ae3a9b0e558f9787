import assert from "node:assert/strict";
import { test } from "node:test";

import { isWhole, layOut, placesIn, remarksOn } from "../src/data/answer";

function blamed(answer: string, message: string): Record<string, string> {
  return Object.fromEntries(remarksOn(layOut(answer) ?? [], placesIn(message), message));
}

test("a body keeps its large numbers and repeated keys, and may be cut short", () => {
  const lines = layOut('{"a/b": [12345678901234567890, {}], "a/b": "cut sh') ?? [];
  assert.deepEqual(
    lines.map(({ pointer, value }) => [pointer, value]),
    [
      ["", "{"],
      ["/a~1b", "["],
      ["/a~1b/0", "12345678901234567890"],
      ["/a~1b/1", "{}"],
      [null, "]"],
      ["/a~1b", '"cut sh'],
    ],
  );
  assert.ok(!isWhole(lines));
  assert.ok(isWhole(layOut("[]") ?? []));
});

test("text that only starts like JSON is left as it is", () => {
  for (const text of [
    "",
    "oops",
    "[1] and more",
    "{a b}",
    "[1}",
    "[error: 7]",
    "[1 2]",
    '{"a":1 "b":2}',
    "[".repeat(999),
  ]) {
    assert.equal(layOut(text), null, text);
  }
});

test("the value that a message blames is found in the answer", () => {
  const answer = '{"books": 1, "items": [{"price": -5}], "a b": 0, "born": 1}';
  assert.deepEqual(blamed(answer, "in a 200, /items/0/price is -5, below 0"), { "/items/0/price": "" });
  assert.deepEqual(blamed(answer, "in a 200, /items/0/id is required but missing"), {
    "/items/0": "lacks id",
  });
  assert.deepEqual(blamed(answer, "response.items[0].price is -5, expected >= 0"), { "/items/0/price": "" });
  assert.deepEqual(blamed(answer, 'response["a b"].isFormat("date") is false'), { "/a b": "" });
  assert.deepEqual(blamed(answer, "PUT /books answered 422, but born changed from 2 to 1"), { "/born": "" });
  assert.deepEqual(blamed(answer, "answered 201 although body field /born is 1"), {});
});
