import { freeUdpPort } from "@patchbay/test-support";
import { freshPostgres } from "@patchbay/test-support/postgres";
import { expect, test } from "vitest";
import { startTestGateway } from "../../gateway.ts";
import { srtListener } from "../../routes.ts";
import { toolsOf } from "../../show.ts";
import { expectAccessible } from "../accessibility.ts";
import { button, expectText, field, link, openConsole, signIn } from "../browser.ts";
import { loseReply } from "../shared-console.ts";

test("a route is moved, and a node is drained, resumed and forgotten", async () => {
  const databaseUrl = await freshPostgres();
  const { page, gateway } = await openConsole({ databaseUrl, node: "london" });
  const tool = await toolsOf(gateway.url);
  const route = await tool("create_route", {
    route: { name: "Cam", sources: [srtListener(await freeUdpPort())] },
  });
  await tool("start_route", { route_id: route.id });
  await page.goto("/nodes");
  await signIn(page);
  await page.getByText("This is the only node").waitFor();
  const other = await startTestGateway({ databaseUrl, node: "leeds" });
  const [london, leeds] = ["london", "leeds"].map((name) => page.getByRole("article", { name }));
  await expectText(leeds).toMatch(/Up.*CPU.*No routes/s);
  await expectAccessible(page);

  await link(london, "Cam").click();
  await button(page, "Move").click();
  await field(page, "To node").selectOption("leeds");
  await button(page.getByRole("dialog"), "Move").click();
  await button(page, "Go ahead").click();
  await expectText(page.getByRole("alert")).toMatch(
    /Moved "Cam" to node leeds.*unless its address floats\.$/s,
  );
  await expectText(page.getByRole("region", { name: "Summary" })).toMatch(/Node\s+leeds/);

  await link(page, "Add destination").click();
  await field(page, "Type").selectOption("HLS");
  await loseReply(page, "/api/tools/create_destination");
  await button(page, "Save").click();
  await page.getByText("The gateway did not answer").waitFor();
  await button(page, "Save").click();
  await link(page, "Edit route").click();
  await page.getByPlaceholder("Any", { exact: true }).click();
  for (const name of ["leeds", "london"]) await page.getByRole("option", { name }).click();
  await field(page, "Route name").press("Enter");
  await expectText(page.getByRole("tabpanel")).toMatch(/Nodes: leeds, london.*admin moved the route/s);
  expect(await tool("get_route", { route_id: route.id })).toMatchObject({
    nodes: ["leeds", "london"],
    destinations: [{ schema: "HLS" }],
  });

  await link(page, "Nodes").click();
  await button(leeds, "Drain").click();
  await button(page, "Go ahead").click();
  await link(london, "Cam").waitFor();
  await expectText(leeds).toMatch(/Drained.*No routes/s);
  await button(london, "Move").click();
  await button(page.getByRole("dialog"), "Move").click();
  await expectText(page.getByRole("dialog").getByRole("alert")).toMatch(/nowhere to go[^_]*$/);
  await button(page, "Cancel").click();
  await button(leeds, "Resume").click();
  await button(leeds, "Drain").waitFor();

  await other.stop();
  await button(leeds, "Forget").click();
  await button(page.getByRole("dialog"), "Forget").click();
  await leeds.waitFor({ state: "detached" });
  expect((await tool("list_nodes")).map(({ name }) => name)).toEqual(["london"]);
}, 120_000);
