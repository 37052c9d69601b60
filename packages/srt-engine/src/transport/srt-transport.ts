import type { Direction } from "../native/srt-stats.ts";
import type { ConnectionSnapshot } from "../snapshot.ts";
import type { SrtSpec } from "../spec.ts";
import type { Ledger } from "./ledger.ts";
import { SrtDialer } from "./srt-dialer.ts";
import type { Connector, Ending, LinkOwner, SrtLink } from "./srt-link.ts";
import { SrtListener } from "./srt-listener.ts";
import type { Transport } from "./transport.ts";

/** What an SRT source and an SRT destination have in common, in any mode. */
export abstract class SrtTransport implements Transport, LinkOwner {
  readonly direction: Direction;
  readonly opened: Promise<void>;
  protected readonly ledger: Ledger;
  protected readonly connector: Connector;
  protected spec: SrtSpec;
  /** The links that carry media. Replaced rather than changed, so that a loop over it may end one. */
  protected links: readonly SrtLink[] = [];

  constructor(spec: SrtSpec, ledger: Ledger, direction: Direction) {
    this.spec = spec;
    this.ledger = ledger;
    this.direction = direction;
    this.connector =
      spec.mode === "listener" ? new SrtListener(spec, ledger, this) : new SrtDialer(spec, ledger, this);
    this.opened = this.connector.opened;
  }

  abstract offer(link: SrtLink): void;

  get hasPeer(): boolean {
    return this.links.length > 0;
  }

  forget(link: SrtLink): void {
    this.links = this.links.filter((other) => other !== link);
  }

  update(spec: SrtSpec): void {
    this.spec = spec;
    this.connector.update(spec);
  }

  sample(now: number): void {
    for (const link of this.links) link.sample(now);
  }

  connections(): ConnectionSnapshot[] {
    return this.links.map((link) => link.snapshot());
  }

  disconnect(connectionId: string): boolean {
    const link = this.links.find(({ id }) => id === connectionId);
    if (link) this.end(link, "dropped");
    return link !== undefined;
  }

  close(): void {
    for (const link of this.links) this.forget(link);
    this.connector.close();
  }

  protected adopt(link: SrtLink): void {
    this.links = [...this.links, link];
    this.connector.confirm(link);
  }

  protected end(link: SrtLink, ending: Ending): void {
    this.forget(link);
    this.connector.release(link, ending);
  }
}
