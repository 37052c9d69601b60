import { expect, test } from "vitest";
import { answerPeer } from "./answer.ts";
import { SIGNATURE } from "./peers.ts";
import { Signer } from "./signer.ts";

test("a call is answered only with the cluster's key, once, in time, and exactly as it was signed", async () => {
  let now = 100_000;
  const [signer, peer] = [new Signer("key", () => now), new Signer("key", () => now)];
  const call = { to: "a", method: "POST", path: "/cluster/hello" };
  const parts = { self: "a", signer, calls: { hello: async () => "hi", cool: async () => null } };
  async function statusOf(signed, { path = call.path, body = signed?.request?.close("{}") } = {}) {
    const signature = signed?.signature;
    const headers = signature ? { [SIGNATURE]: signature } : {};
    return (
      await answerPeer(new Request(`http://127.0.0.1${path}`, { method: "POST", headers, body }), parts)
    ).status;
  }

  const signed = peer.sign(call);
  const body = signed.request.close("{}");
  expect(await statusOf(signed, { body })).toBe(200);
  const refused = [
    await statusOf(signed, { body }),
    await statusOf(undefined),
    await statusOf({ signature: "1.2.3" }),
    await statusOf(new Signer("another key", () => now).sign(call)),
    await statusOf(peer.sign({ ...call, to: "b" })),
    await statusOf(peer.sign(call), { path: "/cluster/cool" }),
    await statusOf(peer.sign(call), { body }),
    // From before this node's start.
    await statusOf(new Signer("key", () => now - 10_000).sign(call)),
  ];
  const late = peer.sign(call);
  now += 31_000;
  expect([...refused, await statusOf(late)]).toEqual(Array(9).fill(401));
  expect(await statusOf(peer.sign(call))).toBe(200);
});
