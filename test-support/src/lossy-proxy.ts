import { createSocket, type RemoteInfo, type Socket } from "node:dgram";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { freeUdpPort } from "./ports.ts";

export interface LinkQuality {
  /** The share of datagrams that are lost, in each direction: 0.05 is 5%, and 1 cuts the link. */
  loss: number;
  /** One way. The round trip is twice this. */
  delayMs: number;
}

export interface LossyProxy {
  port: number;
  /** How many datagrams it has thrown away. */
  readonly lost: number;
  set(quality: Partial<LinkQuality>): void;
}

interface LossyProxyOptions extends Partial<LinkQuality> {
  /** The loopback port that it forwards to. */
  to: number;
  seed?: number;
  /** A concurrent test passes the `onTestFinished` of its own context. */
  onFinished?: (cleanUp: () => void) => void;
}

function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** A bad network between UDP clients and one loopback port, until the test ends. It keeps the order. */
export async function startLossyProxy(options: LossyProxyOptions): Promise<LossyProxy> {
  const { to, seed = 1, loss = 0, delayMs = 0, onFinished = onTestFinished } = options;
  const quality = { loss, delayMs };
  const random = seededRandom(seed);
  const port = await freeUdpPort();
  const open = (): Socket => createSocket({ type: "udp4", recvBufferSize: 4 << 20 });
  const front = open();
  const backs = new Map<number, Socket>();
  let isOpen = true;
  let lost = 0;

  function pass(data: Buffer, socket: Socket, toPort: number): void {
    const send = () => isOpen && socket.send(data, toPort, "127.0.0.1");
    if (random() < quality.loss) lost++;
    else if (quality.delayMs > 0) setTimeout(send, quality.delayMs);
    else send();
  }

  function backFor(client: RemoteInfo): Socket {
    const known = backs.get(client.port);
    if (known) return known;
    const back = open().bind(0, "127.0.0.1");
    backs.set(client.port, back);
    return back.on("message", (data) => pass(data, front, client.port));
  }

  front.on("message", (data, client) => pass(data, backFor(client), to));
  await once(front.bind(port, "127.0.0.1"), "listening");
  onFinished(() => {
    isOpen = false;
    for (const socket of [front, ...backs.values()]) socket.close();
  });
  return {
    port,
    get lost() {
      return lost;
    },
    set: (changes) => void Object.assign(quality, changes),
  };
}
