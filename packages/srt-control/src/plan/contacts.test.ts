import { expect, test } from "vitest";
import { linkFromUrl } from "../kinds/url.ts";
import { attempt } from "../model/control-error.ts";
import { checkContacts } from "./contacts.ts";

const ACTOR = { id: "crew", name: "crew", scopes: ["admin"], tags: ["news"] };
const machine = (address) => ({ hostname: "gateway", addresses: { eth0: [{ address, family: "IPv4" }] } });
const CLUSTER = {
  machine: machine("10.0.0.1"),
  placement: { networks: () => [{ machine: machine("10.0.0.2") }] },
};

/** From "in URL" for a source, and "out URL" for a destination. */
function route(id, tags, text) {
  const [way, url, streamId] = text.split(" ");
  const direction = way === "in" ? "source" : "destination";
  const link = url.startsWith("/")
    ? { type: "rtmp-listener", path: url }
    : { ...linkFromUrl(url, { direction }), streamId };
  return [id, { id, tags, endpoints: [{ id: `${id} end`, direction, enabled: false, link }] }];
}

function isRefused(hidden, own) {
  const config = (...routes) => ({ routes: new Map(routes), aliases: new Map() });
  const other = route("hidden", [], hidden);
  return (
    attempt(() =>
      checkContacts(ACTOR, config(other), config(other, route("own", ["news"], own)), CLUSTER),
    ) !== undefined
  );
}

const listens = (id = "") => `srt://0.0.0.0:9000?mode=listener ${id}`;

test.each([
  ["taking any caller of a shared port", `in ${listens("a")}`, `in ${listens()}`],
  ["taking some callers from a listener that takes any", `in ${listens()}`, `in ${listens("a")}`],
  ["the same id", `in ${listens("a")}`, `out ${listens("a")}`],
  ["the id as some callers escape it", `in ${listens("a/b")}`, `in ${listens("a%2Fb")}`],
  ["a keyed id that would outrank it", `in ${listens("#!::r=a")}`, `in ${listens("#!::r=a,m=publish")}`],
  [
    "other keys that its caller may send too",
    `in ${listens("#!::r=a")}`,
    `in ${listens("#!::u=x,m=publish")}`,
  ],
  [
    "settings that would keep it from starting",
    `in ${listens("a")}`,
    "in srt://0.0.0.0:9000?mode=listener&ipttl=9 b",
  ],
  [
    "a part of a keyed id, as some callers escape it",
    `in ${listens("#!::r=a/b,m=publish")}`,
    `in ${listens("#!::r=a%2Fb")}`,
  ],
  ["its port on another address", "in udp://10.0.0.1:9000", "in udp://127.0.0.1:9000"],
  ["sending to its source", "in udp://0.0.0.0:9000", "out udp://127.0.0.2:9000"],
  ["sending to its source on another node", "in udp://0.0.0.0:9000", "out udp://10.0.0.2:9000"],
  ["sending to its floating address", "in udp://10.0.0.9:9000", "out udp://10.0.0.9:9000"],
  ["sending to a group on its port", "in udp://0.0.0.0:9000", "out udp://224.0.0.1:9000"],
  ["a name that may be this machine", `out ${listens()}`, "in srt://innocent.example:9000"],
  ["a mapped address", `out ${listens()}`, "in srt://[::ffff:127.0.0.1]:9000"],
  ["calling its output", `out ${listens("a")}`, "in srt://localhost:9000 a"],
  ["dialling its port with a guess", `out ${listens("a")}`, "in srt://127.0.0.1:9000 b"],
  ["datagrams at its SRT port", `in ${listens("a")}`, "out udp://127.0.0.1:9000"],
  ["receiving what it sends here", "out udp://127.0.0.1:9000", "in udp://0.0.0.0:9000"],
  ["answering its call", "in srt://10.0.0.2:9000", `out ${listens()}`],
  ["joining the group that it sends to", "out udp://239.1.1.1:9000", "in udp://239.1.1.1:9000"],
  ["joining the group that it receives", "in udp://239.1.1.1:9000", "in udp://239.1.1.1:9000"],
  ["sending to its taker", "out udp://192.0.2.1:9000", "out rtp://192.0.2.1:9000"],
  ["calling its encoder", "in srt://192.0.2.1:9000", "in srt://192.0.2.1:9000"],
  ["listening for its RTMP key", "in /live/key", "in /live/key"],
  ["publishing to its RTMP source", "in /live/key", "out rtmp://10.0.0.2/live/key"],
  ["publishing with its key", "out rtmp://a.example/live/key", "out rtmps://b.example/live/key"],
])("a limited caller is refused %s", (_, hidden, own) => {
  expect(isRefused(hidden, own)).toBe(true);
});

test.each([
  ["an id of its own on a shared port", `in ${listens("a")}`, `in ${listens("b")}`],
  [
    "a keyed id with another value",
    `in ${listens("#!::r=a,m=publish")}`,
    `in ${listens("#!::r=b,m=publish")}`,
  ],
  ["the same port on another machine", `in ${listens()}`, "out srt://192.0.2.1:9000"],
  ["listening on the port to which it sends elsewhere", "out srt://cdn.example:9000", `in ${listens()}`],
  ["another group", "in udp://239.1.1.1:9000", "in udp://239.1.1.2:9000"],
  ["another stream of one server", "out srt://cdn.example:9000 a", "out srt://cdn.example:9000 b"],
  ["another RTMP key", "in /live/key", "out rtmp://a.example/live/other"],
])("a limited caller may have %s", (_, hidden, own) => {
  expect(isRefused(hidden, own)).toBe(false);
});
