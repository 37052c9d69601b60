type Rewrite = (args: unknown[]) => unknown[];

const FILE_WRITERS = ["write", "writev", "writeFile", "appendFile"].flatMap((name) => [name, `${name}Sync`]);
const SYNC_SPAWNERS = ["spawnSync", "execSync", "execFileSync"];

/**
 * Gives stderr to whatever asks for file descriptor 1: a logger such as pino, or a child process. Node has no
 * `dup2`, so this wraps the functions that take a descriptor. Returns a way to undo that.
 */
export function divertDescriptor(): () => void {
  // An import would also load what each of these exports lazily.
  const [fs, childProcess] = [
    process.getBuiltinModule("node:fs"),
    process.getBuiltinModule("node:child_process"),
  ];
  const { syncBuiltinESMExports } = process.getBuiltinModule("node:module");
  const undoings = [
    ...FILE_WRITERS.map((name) => wrap(fs, name, ([file, ...rest]) => [file === 1 ? 2 : file, ...rest])),
    ...SYNC_SPAWNERS.map((name) => wrap(childProcess, name, (args) => args.map(offTheProtocol))),
    // Every child that runs in the background starts here, a fork too.
    wrap(childProcess.ChildProcess.prototype, "spawn", (args) => args.map(offTheProtocol)),
  ];
  syncBuiltinESMExports();
  return () => {
    for (const undo of undoings) undo();
    syncBuiltinESMExports();
  };
}

/** A child that inherited stdin would take the client's requests, so it gets none. */
function offTheProtocol(options: unknown): unknown {
  const { stdio } = Object(options);
  const streams = stdio === "inherit" ? [0, 1, 2] : stdio;
  if (!Array.isArray(streams)) return options;
  const diverted = streams.map((stream, index) => {
    const descriptor = stream === "inherit" ? index : (stream?.fd ?? stream);
    return descriptor === 0 ? "ignore" : descriptor === 1 ? 2 : stream;
  });
  return { ...Object(options), stdio: diverted };
}

function wrap(owner: object, name: string, rewrite: Rewrite): () => void {
  const original = Reflect.get(owner, name);
  // A proxy keeps the function's own properties, which `util.promisify` reads.
  const apply = (target: typeof original, self: unknown, args: unknown[]) =>
    target.apply(self, rewrite(args));
  Reflect.set(owner, name, new Proxy(original, { apply }));
  return () => Reflect.set(owner, name, original);
}
