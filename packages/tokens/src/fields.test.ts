import { expect, test } from "vitest";
import { parseExpiry, parseName, parseScope } from "./fields.ts";

const NOW = Date.parse("2030-01-01T00:00:00Z");
const RULES = { scopes: ["read", "admin"], defaultScope: "admin" };

test.each([
  ["30d", "2030-01-31T00:00:00.000000Z"],
  [" 30 Days ", "2030-01-31T00:00:00.000000Z"],
  ["1.5h", "2030-01-01T01:30:00.000000Z"],
  ["2031-02-03", "2031-02-03T00:00:00.000000Z"],
  ["2031-02-03T10:00+02:00", "2031-02-03T08:00:00.000000Z"],
  ["2031-02-03T10:00:00.123000Z", "2031-02-03T10:00:00.123000Z"],
  ["Never", null],
  [undefined, null],
  [null, null],
])("expires %j is %j", (value, expected) => {
  expect(parseExpiry(value, NOW)).toBe(expected);
});

test.each(["30", 30, "soon", "2031-02-30", "2031-13-01", "2031-02-03T10:00", "03/02/2031", "99999999y"])(
  "expires %j is unclear, and refused with the forms that work",
  (value) => {
    expect(() => parseExpiry(value, NOW)).toThrow("such as 30d");
  },
);

test.each(["0d", "-1d", "2029-12-31"])("expires %j is in the past", (value) => {
  expect(() => parseExpiry(value, NOW)).toThrow("must be in the future");
});

test.each([
  [undefined, "admin"],
  [" READ ", "read"],
  ["read, admin read", "read admin"],
])("scope %j is %j", (value, expected) => {
  expect(parseScope(value, RULES)).toBe(expected);
});

test.each([
  ["raed", "must be one of: read, admin"],
  ["", "can't be blank"],
  [["read"], "is invalid"],
])("scope %j never falls back to the default", (value, message) => {
  expect(() => parseScope(value, RULES)).toThrow(message);
});

test.each([
  [undefined, "can't be blank"],
  ["  ", "can't be blank"],
  [7, "is invalid"],
  ["x".repeat(101), "at most 100"],
  ["a\u001b[2Jb", "control characters"],
])("name %j is refused", (value, message) => {
  expect(() => parseName(value)).toThrow(message);
});

test("6M could be minutes or months, and is refused", () => {
  expect(() => parseExpiry("6M", NOW)).toThrow("is ambiguous");
  expect(parseExpiry("6min", NOW)).toBe("2030-01-01T00:06:00.000000Z");
});
