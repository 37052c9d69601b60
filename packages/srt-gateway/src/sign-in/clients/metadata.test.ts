import { expect, test } from "vitest";
import { askerOf } from "./metadata.ts";

const asker = (clientName, uri = "https://assistant.test/") => askerOf({ clientId: "id", clientName }, uri);

test("a client's name is one short line with nothing hidden", () => {
  expect(asker(" My\n\tHelper\u202e\u200b\0 ").name).toBe("My Helper");
  expect(asker(`${"x".repeat(59)}😀 and more`).name).toBe("x".repeat(59));
  expect([asker(undefined).name, asker("\u200b").name]).toEqual(["Unnamed client", "Unnamed client"]);
});

test.each([
  ["https://trusted.test@other.test/trusted.test", "other.test", false],
  ["https://аpple.test/", "xn--pple-43d.test", false],
  ["https://localhost.other.test/", "localhost.other.test", false],
  ["http://127.0.0.1:5000/callback", "127.0.0.1:5000", true],
  ["editor://trusted.test/callback", "editor://trusted.test/callback", true],
])("an answer to %s is said to go to %s", (uri, destination, isOnDevice) => {
  expect(asker("Helper", uri)).toMatchObject({ destination, isOnDevice });
});
