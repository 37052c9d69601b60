import { expect, test } from "vitest";
import { EventLog } from "./event-log.ts";

const namesIn = ({ events }) => events.map(({ name }) => name);

test("a cursor gives what came after it, in order, and another engine's gives all", () => {
  const log = new EventLog("one");
  const atStart = log.cursor;
  const types = { a: "status", b: "log", c: "switch", d: "log" };
  const [first] = Object.entries(types).map(([name, type]) => log.append({ type, name }));

  expect(namesIn(log.since(first.cursor))).toEqual(["b", "c", "d"]);
  expect(log.since(atStart)).toMatchObject({ continues: true, events: { length: 4 }, lost: 0 });
  expect(log.since(log.cursor)).toEqual({ continues: true, events: [], lost: 0 });
  for (const foreign of [undefined, "two:3"]) {
    expect(log.since(foreign)).toMatchObject({ continues: false, events: { length: 4 } });
  }
});

test("a flood of log lines is bounded and counted, and pushes out no change of status", () => {
  const log = new EventLog("one");
  log.append({ type: "status", name: "outage" });
  for (let line = 0; line < 12_000; line++) log.append({ type: "log" });
  const missed = log.since(undefined);
  expect([namesIn(missed)[0], missed.events.length, missed.lost]).toEqual(["outage", 2001, 10_000]);
});

test("changes of endpoints are bounded by how many endpoints they hold, and the newest is always kept", () => {
  const log = new EventLog("one");
  log.append({ type: "status", name: "outage" });
  for (const name of ["a", "b", "c"]) log.append({ type: "endpoints", name, count: 900 });
  expect(namesIn(log.since(undefined))).toEqual(["outage", "b", "c"]);
  log.append({ type: "endpoints", name: "d", count: 5000 });
  expect(namesIn(log.since(undefined))).toEqual(["outage", "d"]);
});
