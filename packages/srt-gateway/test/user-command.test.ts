import { join } from "node:path";
import { startProgram, temporaryFolder } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { backUp, restore } from "../src/storage/backup.ts";
import { CLI, environment } from "./command.ts";
import { startTestGateway } from "./gateway.ts";
import { logIn } from "./rest-client.ts";

test("users are managed beside a running gateway, and a restore brings no removed one back", async () => {
  const gateway = await startTestGateway({ username: "chief" });
  async function user(args, input = "") {
    const env = environment({ PATCHBAY_DATA_DIR: gateway.dataDir });
    const program = startProgram(process.execPath, [CLI, "user", ...args], { env });
    program.process.stdin.end(input);
    return { code: await program.exited, stdout: program.stdout().toString(), stderr: program.stderr() };
  }
  await (await gateway.connect()).call("create_tag", { tag: { name: "news" } });

  const added = await user(
    ["add", "Ann", "--role", "Operate", "--tags", " news,"],
    "\uFEFFas Notepad saves it\r\n",
  );
  expect(added.stdout).toContain('Added user "Ann" (role operate, routes tagged news)');
  const ann = await logIn(gateway.url, "as Notepad saves it", "ann");
  await ann("POST", "/api/tokens", { token: { name: "laptop" } });
  const onTheLine = await user(["passwd", "ann", "--password=in the open"]);
  expect(onTheLine).toMatchObject({ code: 1, stderr: expect.not.stringContaining("in the open") });
  expect((await user(["list"])).stdout).toMatch(
    /chief\W+admin\W+all routes\W+the first admin\W+Ann\W+operate/,
  );

  const reset = await user(["passwd", "ann", "--generate"]);
  expect(reset.stderr).toContain("Revoked their tokens: laptop.");
  expect((await ann("GET", "/api/me")).status).toBe(403);
  const again = await logIn(gateway.url, reset.stdout.trim(), "Ann");
  await again("POST", "/api/tokens", { token: { name: "laptop" } });
  const file = join(temporaryFolder(), "backup.db");
  backUp(gateway.paths.database, file);
  expect((await user(["remove", "ANN"])).stdout).toBe('Removed user "Ann".\nRevoked their tokens: laptop.\n');
  expect((await again("GET", "/api/me")).status).toBe(403);

  await gateway.stop();
  expect(await restore(gateway.paths, file, "a test")).toMatchObject({
    userNames: [],
    tokenNames: ["admin"],
  });
});
