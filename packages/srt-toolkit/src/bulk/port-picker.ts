import { type Draft, InvalidError, type LinkFields } from "@patchbay/srt-control";

const USUAL_RANGE = "9000-19999";
const FIRST_UNPRIVILEGED = 1024;
/** Tried beside those that are needed, so that a few busy ports cost no further round. */
const SPARE = 16;

/** Those of these UDP ports that no program holds. */
export type FreePorts = (ports: number[]) => Promise<number[]>;

export interface PortPicker {
  /** The lowest port that nothing uses. It throws when the range has run out. */
  next(): number;
  /** Ends the picking. The command must call it before it returns. */
  done(): void;
}

/** A command is synchronous, so it stops at ports that have not been tried, and is run again. */
class Untried extends Error {
  readonly ports: number[];

  constructor(ports: number[]) {
    super("Ports must be tried first");
    this.ports = ports;
  }
}

export const portsOf = ({ listenPort, localPort, peerPort }: LinkFields): number[] =>
  [listenPort, localPort, peerPort].filter((port) => port !== undefined);

function readRange(text: string): [number, number] {
  const [, first, last = "65535"] = /^\s*(\d+)\s*(?:(?:[-–:]|\.\.|to)\s*(\d+)\s*)?$/.exec(text) ?? [];
  const range: [number, number] = [Number(first), Number(last)];
  if (range[0] >= FIRST_UNPRIVILEGED && range[0] <= range[1] && range[1] <= 65535) return range;
  const message = `must be a range from ${FIRST_UNPRIVILEGED} to 65535, such as 9000-9099`;
  throw new InvalidError({ field: "ports", message });
}

/**
 * Runs a command that picks ports. None is used or sent to by any route, stopped or not, or named in `avoid`, or held
 * by another program.
 */
export async function withFreePorts<Result>(
  { range = USUAL_RANGE, freePorts }: { range?: string | undefined; freePorts: FreePorts },
  work: (pickerFor: (draft: Draft, avoid: number[]) => PortPicker) => Promise<Result>,
): Promise<Result> {
  const [first, last] = readRange(range);
  const isFree = new Map<number, boolean>();

  function pickerFor({ routes, closedPorts = new Set() }: Draft, avoid: number[]): PortPicker {
    const stored = [...routes.values()].flatMap(({ endpoints }) =>
      endpoints.flatMap(({ link }) => portsOf(link)),
    );
    const taken = new Set([...stored, ...closedPorts, ...avoid]);
    const untried: number[] = [];
    let port = first - 1;
    function advance(): boolean {
      do port++;
      while (port <= last && (taken.has(port) || isFree.get(port) === false));
      if (port <= last && !isFree.has(port)) untried.push(port);
      return port <= last;
    }
    return {
      next() {
        if (advance()) return port;
        const hint = `no port from ${first} to ${last} is left. Give a wider range as ports`;
        throw new InvalidError({ field: "localport", message: "cannot be picked", hint });
      },
      done() {
        if (untried.length === 0) return;
        for (let spare = SPARE + isFree.size; spare > 0 && advance(); ) spare--;
        throw new Untried(untried);
      },
    };
  }

  for (;;) {
    try {
      return await work(pickerFor);
    } catch (error) {
      if (!(error instanceof Untried)) throw error;
      const free = new Set(await freePorts(error.ports));
      for (const port of error.ports) isFree.set(port, free.has(port));
    }
  }
}
