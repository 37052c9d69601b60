import { scopesFor } from "@patchbay/srt-toolkit";
import { checkFfmpeg } from "../doctor/programs.ts";
import type { Gateway, GatewayOptions } from "../gateway.ts";
import { DEFAULT_HOST, dialHost } from "../http/urls.ts";
import { tryUdpPort } from "../udp-port.ts";
import { sendTestPattern } from "./test-pattern.ts";

export interface Demo {
  token: string;
  watchUrl: string;
  stop(): Promise<void>;
}

/** Builds a route with the tools that any client has, and sends a test pattern through it. */
export async function startDemo({ toolkit, tokens }: Gateway, options: GatewayOptions): Promise<Demo> {
  const { logger, mediaBind = DEFAULT_HOST, publicHost = mediaBind } = options;
  const ffmpeg = await checkFfmpeg();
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
  const stop = sendTestPattern(`srt://${DEFAULT_HOST}:${input}?mode=caller`, logger);
  return { token, watchUrl: `srt://${dialHost(publicHost)}:${output}?mode=caller`, stop };
}
