import { expect, test } from "vitest";
import { LogLimiter } from "./log-limiter.ts";

test("a flood is cut short and counted, and silences no other endpoint", () => {
  const events = [];
  const limiter = new LogLimiter((event) => events.push(event));
  const line = { routeId: "r", endpointId: "a", level: "WARN", category: "srt_access" };
  for (let count = 1; count <= 1000; count++) limiter.write({ ...line, message: `line ${count}` }, count);
  limiter.write({ ...line, endpointId: "b", message: "other" }, 1000);
  limiter.sweep(5000);
  expect(events.map(({ message }) => message).slice(9)).toEqual(["line 10", "other"]);

  limiter.sweep(20_000);
  limiter.write({ ...line, message: "later" }, 20_000);
  expect(events.slice(11)).toMatchObject([
    { message: "line 1000", droppedCount: 989 },
    { message: "later", droppedCount: 0 },
  ]);
});
