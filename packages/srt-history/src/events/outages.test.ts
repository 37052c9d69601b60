import { expect, test } from "vitest";
import { Outages } from "./outages.ts";

/** Plays one status a second. */
function play(statuses) {
  const saved = new Map();
  const outages = new Outages({ save: (outage) => saved.set(outage.at, outage), tell() {} });
  let from = "stopped";
  for (const [at, status] of statuses.split(" ").entries()) {
    const gatewayDown = status === "down" ? "crashed" : undefined;
    const to = gatewayDown ? "stopped" : status;
    if (to !== from) outages.follow({ at: at * 1000, routeId: "r", from, to, cause: null, gatewayDown });
    from = to;
  }
  return { saved, outages };
}

/** The second at which each outage began and ended, and how. */
function outagesOf(statuses) {
  return Array.from(play(statuses).saved.values(), ({ at, ended_at, ended_by }) => [
    at / 1000,
    ended_at && ended_at / 1000,
    ended_by,
  ]);
}

test.each([
  ["starting processing stopped stopped stopped starting processing", []],
  ["starting processing stopped starting processing", [[2, 4, "recovered"]]],
  ["starting stopped starting processing", []],
  ["starting processing reconnecting stopped starting processing", [[2, 5, "recovered"]]],
  ["starting down starting", []],
  ["starting processing reconnecting processing", [[2, 3, "recovered"]]],
  ["starting processing restarting starting reconnecting processing", [[2, 5, "recovered"]]],
  ["starting processing reconnecting stopped stopped stopped starting", [[2, null, null]]],
  ["starting processing reconnecting stopped stopped stopped", [[2, 3, "stopped"]]],
  ["starting processing reconnecting down starting processing", [[2, 5, "recovered"]]],
  ["starting processing down starting", [[2, null, null]]],
  ["failed starting processing", [[0, 2, "recovered"]]],
])("%s", (statuses, expected) => {
  expect(outagesOf(statuses)).toEqual(expected);
});

test.each([
  ["starting", undefined],
  ["failed starting", undefined],
  ["starting processing down starting", 2000],
  ["starting processing starting", 2000],
  ["starting processing stopped stopped stopped starting", 2000],
  ["starting processing down starting processing", undefined],
])("after %s, the feed has been lost since %s", (statuses, since) => {
  expect(play(statuses).outages.feedLostAt("r")).toBe(since);
});

test.each([
  [59_000, 59_000],
  [1000, 60_000],
  [null, 60_000],
])("an outage reported at 60000, with the last media at %s, began at %i", (lastDataAt, start) => {
  const saved = [];
  const outages = new Outages({ save: (outage) => saved.push(outage.at), tell() {} });
  outages.follow({ at: 60_000, routeId: "r", from: "processing", to: "reconnecting", lastDataAt });
  expect(saved).toEqual([start]);
});

test("an outage from a hung engine began with the last media that it reported", () => {
  const saved = [];
  const outages = new Outages({ save: (outage) => saved.push(outage.at), tell() {} });
  outages.follow({ at: 60_000, routeId: "r", from: "processing", to: "restarting", lastDataAt: 57_000 });
  expect(saved).toEqual([57_000]);
});
