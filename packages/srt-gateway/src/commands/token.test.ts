import { readdirSync } from "node:fs";
import { temporaryFolder } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { patchbay } from "../../test/command.ts";
import { startTestGateway } from "../../test/gateway.ts";
import { auditOf } from "../../test/routes.ts";

test("beside a running gateway: create, list, and a revoke that closes the token's open stream", async () => {
  const gateway = await startTestGateway();
  const run = (...args) => patchbay(["token", ...args], { PATCHBAY_DATA_DIR: gateway.dataDir });
  const { stdout } = await run("create", "Desk", "--scope", "READ", "--expires", "2099-01-02");
  expect(stdout).toMatch(/^[\w-]{40}\n$/);
  const token = stdout.trim();
  const { client, data, call } = await gateway.connect({ token, era: "2026" });
  expect(await data("list_routes")).toEqual([]);
  const stream = await client.listen({ toolsListChanged: true });

  const listed = (await run("list")).stdout;
  expect(listed).toMatch(/Desk\W+read\W+\d.* UTC\W+2099-01-02 00:00 UTC\W+\d.* UTC/);
  expect(listed).not.toContain(token);

  expect(await run("revoke", "Desk")).toMatchObject({ code: 0, stdout: 'Revoked token "Desk".\n' });
  await expect(call("list_routes")).rejects.toThrow(/Unauthorized|401/);
  await stream.closed;
  expect(await run("revoke", "Desk")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no token named "Desk"'),
  });
  expect(await auditOf(await gateway.connect())).toMatchObject([
    { actor: "tester (command line)", action: "create_token" },
    { actor: "tester (command line)", action: "revoke_token" },
  ]);
});

test("a mistake creates no token, and a mistyped folder no database", async () => {
  const [folder, mistyped] = [temporaryFolder(), temporaryFolder()];
  const run = (dataDir, ...args) => patchbay(["token", ...args, "--data-dir", dataDir]);
  const refusals = await Promise.all([
    run(folder, "create", "a", "--client", "emacs"),
    run(folder, "create", "a", "--scope", "person"),
    run(mistyped, "revoke", "a"),
  ]);
  expect(refusals.map(({ code, stderr }) => `${code} ${stderr}`)).toEqual([
    expect.stringMatching(/^1 error: Unknown client "emacs"/),
    "1 error: scope must be one of: read, operate, admin\n",
    expect.stringMatching(/^1 error: There is no database at .*--data-dir/),
  ]);
  expect(readdirSync(mistyped)).toEqual([]);

  const { stdout, stderr } = await run(
    folder,
    "create",
    "a",
    "--client",
    "Cursor",
    "--url",
    "https://gw.example/mcp",
  );
  expect(JSON.parse(stdout).mcpServers.patchbay.url).toBe("https://gw.example/mcp?toolsets=all");
  expect(stderr).toContain(".cursor/mcp.json");
});
