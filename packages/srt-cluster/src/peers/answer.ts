import type { Calls } from "./calls.ts";
import { PEER_PATH, SIGNATURE } from "./peers.ts";
import { openRequest, sealResponse } from "./relayed.ts";
import type { Signer } from "./signer.ts";

interface Parts {
  self: string;
  signer: Signer;
  calls: Calls;
  /** Answers a client's request here. */
  serve(request: Request): Promise<Response>;
}

const refusal = () => Response.json({ error: "Only the cluster's nodes may call this." }, { status: 401 });

/** Answers another node. */
export async function answerPeer(request: Request, { self, signer, calls, serve }: Parts): Promise<Response> {
  const [{ method, signal }, path] = [request, new URL(request.url).pathname];
  const seals = signer.verify(request.headers.get(SIGNATURE), { to: self, method, path });
  if (!seals) return refusal();
  const name = path.slice(PEER_PATH.length);

  if (name === "relay") {
    const relayed = unlessChanged(() => openRequest(request, seals.request));
    return relayed ? sealResponse(await serve(relayed), seals.response) : refusal();
  }
  const body = new Uint8Array(await request.arrayBuffer());
  const text = unlessChanged(() => seals.request.open(body).toString());
  if (text === undefined) return refusal();
  if (!Object.hasOwn(calls, name)) return Response.json({ error: "Not found" }, { status: 404 });
  const answer = await calls[name as keyof Calls](JSON.parse(text), signal);
  return new Response(seals.response.close(JSON.stringify(answer)));
}

function unlessChanged<Opened>(open: () => Opened): Opened | undefined {
  try {
    return open();
  } catch {
    return undefined;
  }
}
