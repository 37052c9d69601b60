import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { hostAndPort } from "../../addresses.ts";
import type { EndpointStatus } from "../../endpoint/status.ts";
import type { InputConsumer } from "../../endpoint/transport.ts";
import { SideInput } from "../../side/side-input.ts";
import { sideProgram } from "../../side/side-job.ts";
import type { Problem } from "../../snapshot.ts";
import type { Address, RtmpListenerSpec } from "../../spec.ts";
import { bindProblem } from "./bind-problem.ts";

const INGEST = sideProgram(import.meta.url, "ingest-job");
/** The side process may not yet have let go of a port whose last source has just closed. */
const BUSY = { tries: 5, retryMs: 50 };

const open = new Set<ListeningInput>();

async function tryPort(local: Address): Promise<Problem | undefined> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(local.port, local.host), "listening");
    server.close();
    return undefined;
  } catch (error) {
    return bindProblem(error, local);
  }
}

/** A source that is pushed to, on the port that all of them share. */
export class ListeningInput extends SideInput<RtmpListenerSpec> {
  readonly #address: string;
  #onTried = (): void => {};

  /** Why one more source could not listen here. */
  static async obstacle(local: Address): Promise<Problem | undefined> {
    for (let tries = 1; ; tries++) {
      const neighbour = [...open].find((input) => input.#address === hostAndPort(local));
      if (neighbour && neighbour.status.phase !== "failed") return undefined;
      const problem = await tryPort(local);
      if (problem?.code !== "port_in_use" || tries === BUSY.tries) return problem;
      await delay(BUSY.retryMs);
    }
  }

  constructor(spec: RtmpListenerSpec, status: EndpointStatus, consumer: InputConsumer) {
    super(INGEST, spec, status, consumer);
    this.#address = hostAndPort(spec.listen);
    status.port.opened = new Promise((resolve) => (this.#onTried = resolve));
    open.add(this);
  }

  override close(): void {
    open.delete(this);
    super.close();
  }

  /** The job reports once it has tried the port. */
  protected override take(): void {
    this.#onTried();
  }
}
