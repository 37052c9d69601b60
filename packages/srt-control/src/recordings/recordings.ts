import type { Library, Recording, Shelf } from "@patchbay/recordings";
import { ControlError } from "../model/control-error.ts";
import { RecordingsFolder } from "./folder.ts";
import { type SweeperOptions, startSweeper } from "./sweeper.ts";

export interface RecordingsQuery extends Partial<Shelf> {
  /** Only the files of these routes. */
  routeIds?: string[] | undefined;
  /** Only files that hold some of this period. */
  from?: number | undefined;
  to?: number | undefined;
  /** How many of the newest to return, and how many of those to leave out. */
  newest: number;
  skip?: number;
}

export interface ListedRecording extends Recording {
  bytes: number;
  /** When it was last written to. */
  endedAt: number;
  /** The machine that holds it, where there are several. */
  node?: string | undefined;
}

interface RecordingsOptions extends SweeperOptions {
  recordingsDir?: string | undefined;
  nodeName?: string | undefined;
}

async function explain(error: NodeJS.ErrnoException): Promise<never> {
  const { FolderBusyError } = await import("@patchbay/recordings");
  if (error instanceof FolderBusyError) throw new ControlError("busy", error.message);
  if (error.code) throw new ControlError("failed", `The recordings folder cannot be read (${error.code}).`);
  throw error;
}

async function within(library: Library, shelf: Shelf, { from = 0, to = Infinity }: RecordingsQuery) {
  const all = (await library.on(shelf)).filter(({ startedAt }) => startedAt < to);
  const begun = all.filter(({ startedAt }) => startedAt >= from);
  const earlier = all[begun.length];
  const reachesIn = earlier && ((await library.measure(earlier))?.endedAt ?? 0) > from;
  return reachesIn ? [...begun, earlier] : begun;
}

async function list(library: Library, query: RecordingsQuery, node: string | undefined) {
  const shelves: Recording[][] = [];
  for (const shelf of await library.shelves(query))
    if (query.routeIds?.includes(shelf.routeId) ?? true) shelves.push(await within(library, shelf, query));
  const all = shelves.flat().sort((a, b) => b.startedAt - a.startedAt);
  const files: ListedRecording[] = [];
  for (const recording of all.slice(query.skip, query.newest)) {
    const measured = await library.measure(recording);
    if (measured) files.push({ ...recording, ...measured, node });
  }
  return { total: all.length, files };
}

/** The recordings on this machine. */
export function startRecordings(options: RecordingsOptions) {
  const folder = options.recordingsDir ? new RecordingsFolder(options.recordingsDir) : undefined;
  const stop = folder && startSweeper(folder, options);
  return {
    /** Newest first. */
    list: async (query: RecordingsQuery): Promise<{ total: number; files: ListedRecording[] }> =>
      folder ? list(await folder.library(), query, options.nodeName).catch(explain) : { total: 0, files: [] },
    /** Undefined for one that is no longer there. */
    open: async (recording: Shelf & { name: string }) =>
      (await folder?.library())?.open(recording).catch(explain),
    stop: () => stop?.(),
  };
}
