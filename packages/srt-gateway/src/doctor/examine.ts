import { UDP_BUFFER_BYTES } from "@patchbay/srt-engine";
import { type DataPaths, lastUrl } from "../storage/data-folder.ts";
import { checkDatabase, checkDataFolder, type DatabaseSettings } from "./data.ts";
import { checkFfmpeg } from "./ffmpeg.ts";
import { type Finding, findingsOn } from "./finding.ts";
import { checkSrtLibrary } from "./libsrt.ts";
import { checkHttpPort, checkMediaPorts, checkUdpBuffers } from "./network.ts";
import { checkRecordings } from "./recordings.ts";
import { checkRtmpPort } from "./rtmp.ts";

interface Settings extends DatabaseSettings {
  host: string;
  port: number;
  rtmpPort?: number;
}

/** Checks all that a gateway needs of this machine. It is safe beside one that is on air. */
export async function examine(paths: DataPaths, settings: Settings): Promise<Finding[]> {
  const { host, port, mediaBind, rtmpPort } = settings;
  const programs = [checkSrtLibrary(), await checkFfmpeg()];
  const { findings: database, isRunning, binds } = await checkDatabase(paths, settings);
  // Trying a running gateway's ports could take one from a route that is about to bind it.
  const ports = isRunning
    ? [
        findingsOn("Ports").ok(
          `not tried: the gateway at ${lastUrl(paths)} holds them, and get_fleet_health reports on them`,
        ),
      ]
    : [
        await checkHttpPort(host, port),
        ...(await checkMediaPorts(
          mediaBind,
          binds.filter(({ isTcp }) => !isTcp),
        )),
        ...(await checkRtmpPort(binds, rtmpPort)),
      ];
  return [
    ...programs,
    ...ports,
    await checkUdpBuffers(UDP_BUFFER_BYTES),
    checkDataFolder(paths),
    await checkRecordings(paths.recordings),
    ...database,
  ];
}
