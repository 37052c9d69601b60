import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { codeOf, messageOf } from "../errors.ts";
import { socketBeside } from "../storage/socket-path.ts";

const socketPath = (database: string) => socketBeside(database, "sock");

/** Answers `patchbay-srt reload` on a socket beside a database that the caller has claimed. Returns its closer. */
export async function answerReloads(database: string, reload: () => Promise<string>): Promise<() => void> {
  const server = createServer((socket) => {
    socket.unref().on("error", () => {});
    socket.once("data", async () => {
      const outcome = await reload().then(
        (message) => ({ message }),
        (error) => ({ error: messageOf(error) }),
      );
      socket.end(JSON.stringify(outcome));
    });
  });
  const path = socketPath(database);
  rmSync(path, { force: true });
  await once(server.unref().listen(path), "listening");
  chmodSync(path, 0o600);
  server.on("error", () => {});
  return () => void server.close();
}

/** Resolves, with what there is to say, once the new control plane answers. */
export async function requestReload(database: string): Promise<string> {
  let reply: string;
  try {
    const socket = connect(socketPath(database));
    socket.write("reload\n");
    reply = await text(socket);
  } catch (cause) {
    const reason = ["ENOENT", "ECONNREFUSED"].includes(codeOf(cause) ?? "")
      ? "If it keeps its data elsewhere, pass --data-dir. One from before this command must be restarted."
      : `Run as the user that runs it (${messageOf(cause)}).`;
    throw new Error(`No gateway answers for ${database}. ${reason}`, { cause });
  }
  const { message, error } = reply
    ? JSON.parse(reply)
    : { message: "", error: "The gateway stopped meanwhile." };
  if (error) throw new Error(error);
  return message;
}
