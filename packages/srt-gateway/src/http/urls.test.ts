import { expect, test } from "vitest";
import { clientUrl } from "./urls.ts";

test.each([
  ["127.0.0.1", [], "http://127.0.0.1:4000"],
  ["::1", [], "http://[::1]:4000"],
  ["127.0.0.1", ["box.ts.net"], "http://127.0.0.1:4000"],
  ["127.0.0.1", ["https://box.ts.net/mcp"], "https://box.ts.net"],
  ["0.0.0.0", [" gw.example, other"], "http://gw.example:4000"],
  ["0.0.0.0", ["gw.example:14000"], "http://gw.example:14000"],
  ["::", ["2001:db8::1"], "http://[2001:db8::1]:4000"],
])("bound to %s and dialled as %j, clients get %s", (host, allowedHosts, url) => {
  expect(clientUrl(host, 4000, allowedHosts)).toBe(url);
});
