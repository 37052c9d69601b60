import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { json } from "node:stream/consumers";
import type { ToolOutcome, ToolSource } from "@patchbay/tool-registry";
import { codeOf, messageOf } from "../errors.ts";
import { socketBeside } from "../storage/socket-path.ts";
import { answerCall, type Call } from "./call.ts";

const ENDING = "apply";

/** Answers `patchbay-srt apply` on a socket that only the database's owner can open. Returns its closer. */
export async function answerApplies(
  database: string,
  tools: Pick<ToolSource, "invoke">,
): Promise<() => void> {
  const server = createServer((incoming, response) =>
    json(incoming)
      .then((call) => answerCall(tools, call as Call))
      .then((outcome) => response.end(JSON.stringify(outcome)))
      .catch(() => response.destroy()),
  );
  const path = socketBeside(database, ENDING);
  rmSync(path, { force: true });
  // The socket is made at once, and must never be open to others.
  const umask = process.umask(0o177);
  try {
    server.unref().listen(path);
  } finally {
    process.umask(umask);
  }
  await once(server, "listening");
  server.on("error", () => {});
  return () => void server.close();
}

/** Null where nothing listens, as during a reload. */
export async function callOverSocket(database: string, call: Call): Promise<ToolOutcome | null> {
  const sent = request({ socketPath: socketBeside(database, ENDING), method: "POST", agent: false });
  try {
    const [response] = await once(sent.end(JSON.stringify(call)), "response");
    return (await json(response)) as ToolOutcome;
  } catch (cause) {
    if (["ENOENT", "ECONNREFUSED"].includes(codeOf(cause) ?? "")) return null;
    const advice =
      codeOf(cause) === "EACCES" ? "Run as the user that runs it." : "It may have made the change.";
    throw new Error(`The gateway did not answer (${messageOf(cause)}). ${advice}`, { cause });
  }
}
