import { expect, test, vi } from "vitest";
import { stamp } from "./stamp.ts";

const stampAt = (time) => {
  vi.spyOn(Date, "now").mockReturnValue(Date.parse(time));
  return stamp();
};

test("stamps keep their order within a millisecond, and over a small correction of the clock", () => {
  expect(
    ["12:00:00.500", "12:00:00.500", "12:00:00.100"].map((time) => stampAt(`2030-01-01T${time}Z`)),
  ).toEqual(["2030-01-01T12:00:00.500000Z", "2030-01-01T12:00:00.500001Z", "2030-01-01T12:00:00.500002Z"]);
});

test("stamps follow a clock that ran ahead and was put right", () => {
  stampAt("2031-01-01T13:00:00Z");
  expect(stampAt("2031-01-01T12:00:00Z")).toBe("2031-01-01T12:00:00.000000Z");
});
