import { expect, test } from "vitest";
import { renderBlock, renderDisplay } from "./render.ts";

const text = (value) => ({ type: "text", text: value });

test.each([
  [{ type: "text", text: "Hello" }, text("Hello")],
  [{ type: "markdown", markdown: "# Hello" }, text("# Hello")],
  [{ type: "code", language: "js", code: "a();" }, text("```js\na();\n```")],
  [{ type: "code", code: "a();" }, text("```\na();\n```")],
  [{ type: "json", value: { a: [1] } }, text('{\n  "a": [\n    1\n  ]\n}')],
  [{ type: "json", value: undefined }, text("null")],
  [{ type: "link", title: "Docs", url: "https://example.com" }, text("Docs: https://example.com")],
  [{ type: "link", url: "https://example.com" }, text("https://example.com")],
  [
    { type: "image", mimeType: "image/png", data: "AAAA" },
    { type: "image", mimeType: "image/png", data: "AAAA" },
  ],
  [
    { type: "audio", mimeType: "audio/wav", data: "AAAA" },
    { type: "audio", mimeType: "audio/wav", data: "AAAA" },
  ],
  [
    { type: "resource", uri: "a://b", text: "c" },
    { type: "resource", resource: { uri: "a://b", text: "c" } },
  ],
])("renders %j", (block, content) => {
  expect(renderBlock(block)).toEqual(content);
});

test("keeps the order of the blocks", () => {
  expect(renderDisplay([text("a"), text("b")])).toEqual([text("a"), text("b")]);
});

test("code that holds fences stays one block", () => {
  const code = "```js\na();\n```\n`````";
  expect(renderBlock({ type: "code", language: "md", code }).text).toBe(
    `\`\`\`\`\`\`md\n${code}\n\`\`\`\`\`\``,
  );
});

test("a language cannot break out of the fence", () => {
  expect(renderBlock({ type: "code", language: "js\n```\n", code: "a" }).text).toBe("```js\na\n```");
});

test("code with a million backticks renders", () => {
  expect(renderBlock({ type: "code", code: "` ".repeat(1e6) }).text).toMatch(/^```\n` /);
});

test("an unknown block is refused by name", () => {
  expect(() => renderBlock({ type: "table" })).toThrow('Unknown display block type "table"');
});
