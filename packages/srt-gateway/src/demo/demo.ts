import { type SrtToolkit, scopesFor } from "@patchbay/srt-toolkit";
import type { TokenStore } from "@patchbay/tokens";
import { checkFfmpeg } from "../doctor/ffmpeg.ts";
import type { GatewayOptions } from "../gateway-options.ts";
import { DEFAULT_HOST, dialHost } from "../http/urls.ts";
import { tryUdpPort } from "../udp-port.ts";

export interface Demo {
  token: string;
  watchUrl: string;
  /** Where the test pattern is to be sent. */
  sendUrl: string;
}

/** Builds a route with the tools that any client has. */
export async function createDemo(
  { toolkit, tokens }: { toolkit: SrtToolkit; tokens: TokenStore },
  options: GatewayOptions,
): Promise<Demo> {
  const { mediaBind = DEFAULT_HOST, publicHost = mediaBind } = options;
  const ffmpeg = await checkFfmpeg(["libx264", "srt"]);
  if (ffmpeg.level !== "ok") throw new Error(`The demo needs ffmpeg: ${ffmpeg.detail}. Fix: ${ffmpeg.fix}`);

  async function call(tool: string, args: object): Promise<{ id: string }> {
    const caller = { id: "demo", name: "demo", scopes: scopesFor("admin") };
    const outcome = await toolkit.registry.invoke(tool, args, { caller });
    if (!outcome.ok) throw new Error(`The demo's ${tool} failed: ${outcome.error.message}`);
    return (outcome.data as { data: { id: string } }).data;
  }

  const [input, output] = await Promise.all([tryUdpPort(DEFAULT_HOST, 0), tryUdpPort(mediaBind, 0)]);
  const listener = { schema: "SRT", mode: "listener" };
  const route = await call("create_route", {
    route: {
      name: "Demo",
      sources: [{ ...listener, name: "Test pattern", localaddress: DEFAULT_HOST, localport: input }],
      destinations: [{ ...listener, name: "Viewers", localport: output }],
    },
  });
  await call("start_route", { route_id: route.id });
  const { token } = await tokens.create({ name: "demo" });
  const sendUrl = `srt://${DEFAULT_HOST}:${input}?mode=caller`;
  return { token, watchUrl: `srt://${dialHost(publicHost)}:${output}?mode=caller`, sendUrl };
}
