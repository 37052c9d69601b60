import { freeUdpPort, temporaryFolder, watchImports } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { serve } from "./command.ts";
import { PASSWORD } from "./gateway.ts";
import { restClient } from "./rest-client.ts";
import { udpOutput } from "./routes.ts";
import { toolsOf } from "./show.ts";

test("the control plane loads the code for previews, recordings, YAML and metrics at their first use", async () => {
  const imports = watchImports("control-plane");
  const { url } = await serve(["--data-dir", temporaryFolder()], {
    API_AUTH_PASSWORD: PASSWORD,
    NODE_OPTIONS: imports.flag,
  });
  const tool = await toolsOf(url);
  const route = await tool("create_route", {
    route: { name: "Plain", sources: [udpOutput(await freeUdpPort())] },
  });
  await tool("start_route", { route_id: route.id });
  await tool("get_fleet_health");

  async function preview() {
    const { body } = await tool.api("POST", `/api/routes/${route.id}/preview`);
    await fetch(new URL("status.json", url + body.data.path));
  }
  async function scrape() {
    const { body } = await tool.api("POST", "/api/tokens", { token: { name: "Prometheus" } });
    await restClient(url, body.data.token)("GET", "/metrics");
  }
  for (const [module, use] of [
    ["/hls/dist/index.js", preview],
    ["/recordings/dist/index.js", () => tool("list_recordings")],
    ["/yaml/", () => tool("export_routes", { format: "yaml" })],
    ["/prom-client/", scrape],
  ]) {
    expect(imports.has(module), module).toBe(false);
    await use();
    expect(imports.has(module), module).toBe(true);
  }
});
