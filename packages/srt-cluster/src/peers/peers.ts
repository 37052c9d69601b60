import { Named, type Node } from "../nodes/node.ts";
import type { Calls } from "./calls.ts";
import { openResponse, sealRequest } from "./relayed.ts";
import type { Seal } from "./seal.ts";
import type { Signer } from "./signer.ts";

export const PEER_PATH = "/cluster/";
export const SIGNATURE = "patchbay-signature";

const NEVER_SENT = [
  "ECONNREFUSED",
  "ENOTFOUND",
  "EAI_AGAIN",
  "EHOSTUNREACH",
  "ENETUNREACH",
  "UND_ERR_CONNECT_TIMEOUT",
];

type Peer = Pick<Node, "name" | "url">;

export class PeerError extends Error {
  /** False where the node has certainly done nothing. */
  readonly mayHaveActed: boolean;

  constructor(node: Peer, mayHaveActed: boolean, cause?: unknown) {
    super(`${Named(node.name)} does not answer.`, { cause });
    this.mayHaveActed = mayHaveActed;
  }
}

interface Patience {
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Calls the cluster's nodes, this one included. */
export class Peers {
  readonly #self: string;
  readonly #signer: Signer;
  readonly #own: (() => Calls) | undefined;
  readonly #underWay = new Map<AbortController, string>();

  constructor(self: string, signer: Signer, own?: () => Calls) {
    this.#self = self;
    this.#signer = signer;
    this.#own = own;
  }

  async call<Name extends keyof Calls>(
    node: Peer,
    name: Name,
    argument: Parameters<Calls[Name]>[0],
    { timeoutMs, signal }: Patience,
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    const giveUp = new AbortController();
    if (this.#own && node.name === this.#self)
      return (await this.#own()[name](argument as never, giveUp.signal)) as never;
    const abort = () => giveUp.abort();
    const timer = setTimeout(abort, timeoutMs);
    signal?.addEventListener("abort", abort);
    this.#underWay.set(giveUp, node.name);
    try {
      const { response, seal } = await this.#send(node, name, "POST", (seal) => ({
        body: seal.close(JSON.stringify(argument)),
        signal: giveUp.signal,
      }));
      const sealed = new Uint8Array(await response.arrayBuffer());
      if (!response.ok) throw new PeerError(node, response.status >= 500, `HTTP ${response.status}`);
      return JSON.parse(seal.open(sealed).toString());
    } catch (error) {
      throw asPeerError(node, error);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      this.#underWay.delete(giveUp);
    }
  }

  /** Has a node answer a client's request as its own. It checks the client's credentials itself. */
  async relay(node: Peer, request: Request): Promise<Response> {
    const giveUp = new AbortController();
    request.signal.addEventListener("abort", () => giveUp.abort());
    this.#underWay.set(giveUp, node.name);
    try {
      const { response, seal } = await this.#send(node, "relay", request.method, (seal) => ({
        ...sealRequest(request, seal),
        signal: giveUp.signal,
      }));
      return openResponse(response, seal);
    } catch (error) {
      throw asPeerError(node, error);
    } finally {
      this.#underWay.delete(giveUp);
    }
  }

  /** Ends the waits for one node, or for all. */
  giveUpOn(name?: string): void {
    for (const [call, node] of this.#underWay) if (node === (name ?? node)) call.abort();
  }

  async #send(node: Peer, name: string, method: string, sealed: (seal: Seal) => RequestInit) {
    if (!node.url) throw new PeerError(node, false);
    const path = PEER_PATH + name;
    const { signature, ...seals } = this.#signer.sign({ to: node.name, method, path });
    const init = sealed(seals.request);
    const headers = { ...init.headers, [SIGNATURE]: signature, "accept-encoding": "identity" };
    const response = await fetch(node.url + path, { ...init, method, headers, redirect: "manual" });
    return { response, seal: seals.response };
  }
}

function asPeerError(node: Peer, error: unknown): PeerError {
  if (error instanceof PeerError) return error;
  const { code = "" } = (error as { cause?: { code?: string } }).cause ?? {};
  return new PeerError(node, !NEVER_SENT.includes(code), error);
}
