import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { FFMPEG } from "./ffmpeg.js";
import { LIBSRT } from "./libsrt.js";
import { POSTGRES } from "./postgres.js";
import { NGINX_RTMP } from "./rtmp-servers.js";
import { isOnPath } from "./run.js";

const MAC_CHROMIUM = "/Applications/Chromium.app/Contents/MacOS/Chromium";

function hasChromium() {
  if (existsSync(MAC_CHROMIUM)) process.env.CHROMIUM ||= MAC_CHROMIUM;
  return Boolean(process.env.CHROMIUM) || isOnPath("chromium");
}

const program = (name, packages) => ({ name, isPresent: () => isOnPath(name), ...packages });

export const GATEWAY_PROGRAMS = [LIBSRT, FFMPEG];

/** `unpack` marks a package that brings a system service: apt unpacks it rather than installing it, and installs its `libraries`. */
export const TEST_PROGRAMS = [
  ...GATEWAY_PROGRAMS,
  program("srt-live-transmit", { apt: ["srt-tools"], brew: ["srt"] }),
  {
    name: "GStreamer with its SRT plugin",
    isPresent: () => spawnSync("gst-inspect-1.0", ["--exists", "srtsrc"]).status === 0,
    apt: ["gstreamer1.0-tools", "gstreamer1.0-plugins-bad"],
    brew: ["gstreamer"],
  },
  {
    name: "Chromium (CHROMIUM may name its path)",
    isPresent: hasChromium,
    apt: ["chromium"],
    // Homebrew has disabled its `chromium` cask.
    brew: ["ungoogled-chromium"],
  },
  program("victoria-metrics", { apt: ["victoria-metrics"], brew: ["victoriametrics"], unpack: true }),
  program("promtool", { apt: ["prometheus"], brew: ["prometheus"], unpack: true }),
  program("nginx", { apt: ["nginx"], brew: ["nginx"], unpack: true }),
  POSTGRES,
  program("ps", { apt: ["procps"], brew: [] }),
  ...(process.platform === "linux" ? [program("ip", { apt: ["iproute2"] }), NGINX_RTMP] : []),
  program("openssl", { apt: ["openssl"], brew: ["openssl"] }),
];
