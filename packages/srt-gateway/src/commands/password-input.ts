import { createInterface } from "node:readline";
import { Writable } from "node:stream";

/** A new password: asked for twice at a terminal, unseen, or else the first line of standard input. */
export async function readNewPassword(): Promise<string> {
  const terminal = process.stdin.isTTY === true;
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const input = createInterface({ input: process.stdin, output: unseen, terminal, historySize: 0 });
  const lines = input[Symbol.asyncIterator]();

  async function ask(prompt: string): Promise<string> {
    process.stderr.write(prompt);
    const { value, done } = await lines.next();
    process.stderr.write("\n");
    if (done) throw new Error("No password was given, so nothing was changed.");
    return value;
  }

  try {
    if (terminal) {
      const password = await ask("New password: ");
      if (password === (await ask("The same again: "))) return password;
      throw new Error("The two passwords differ, so nothing was changed.");
    }
    const { value = "" } = await lines.next();
    if (value === "")
      throw new Error("There is no password on standard input. Pipe one in, or add --generate.");
    // Windows editors begin a file with a byte order mark.
    return value.replace(/^\uFEFF/, "");
  } finally {
    input.close();
    process.stdin.destroy();
  }
}
