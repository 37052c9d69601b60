import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freeUdpPort, temporaryFolder } from "@patchbay/test-support";
import { expect } from "vitest";
import { patchbay, serve } from "./command.ts";
import { PASSWORD } from "./gateway.ts";
import { startShow, toolsOf } from "./show.ts";

const PASSPHRASE = "0123456789 #&";

/** `export` and `apply` as built, before a gateway runs and then beside a show. `env` names the database. */
export async function applyAroundAShow(env, serveFlags = []) {
  const file = join(temporaryFolder(), "routes.yaml");
  const apply = (...flags) => patchbay(["apply", file, ...flags], env);
  const edit = (from, to) => writeFileSync(file, readFileSync(file, "utf8").replace(from, to));

  const source = `{url: "srt://127.0.0.1:${await freeUdpPort()}?mode=listener&passphrase=\${CAM}"}`;
  writeFileSync(file, `routes:\n  - name: Early\n    enabled: true\n    sources: [${source}]\n`);
  expect(await patchbay(["apply", file], { ...env, CAM: PASSPHRASE })).toMatchObject({
    code: 0,
    stderr: "",
    stdout: expect.stringMatching(/Applied: 1 created.*\nNo gateway is running/),
  });

  const gateway = await serve(serveFlags, { ...env, API_AUTH_PASSWORD: PASSWORD });
  const tool = await toolsOf(gateway.url);
  expect(await tool("get_route", { route_id: "Early" })).toMatchObject({ status: "starting" });
  const show = await startShow(tool);
  expect((await patchbay(["export", file], env)).code).toBe(0);
  expect(readFileSync(file, "utf8")).not.toContain("0123456789");
  expect(await apply("--prune")).toEqual({
    code: 0,
    stdout: "Nothing to change: 2 unchanged.\n",
    stderr: "",
  });

  edit("latency: 1000", "latency: 900");
  const [checked, unasked] = await Promise.all([apply("--check"), apply()]);
  expect(checked).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('source "Main": latency: 1000 -> 900'),
  });
  expect(unasked).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/reconnect its source "Main".*--yes/s),
  });
  await tool("update_route", { route_id: "Show", route: { protected: true } });
  expect(await apply("--yes")).toMatchObject({ code: 3, stderr: expect.stringContaining("is protected") });

  edit("latency: 900", "latency: 1000");
  edit(/ {2}- name: Early\n.*?\n\n/s, "");
  expect(await apply("--prune", "--yes")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('- "Early"'),
  });
  const { timeline } = await tool("get_incident_report", { type: "change" });
  const byCommand = timeline.filter((entry) => JSON.stringify(entry).includes("tester (command line)"));
  expect(byCommand.map(({ action }) => action)).toEqual(["create_route", "apply_routes", "delete_route"]);

  await show.gets(150);
  expect(show.breaks()).toEqual([]);
}
