import { createSocket } from "node:dgram";
import { once } from "node:events";
import type { listBinds } from "@patchbay/srt-toolkit";
import { codeOf, messageOf } from "../errors.ts";
import { ListenError, listen } from "../http/listen.ts";
import { dialHost } from "../http/urls.ts";
import { tryUdpPort } from "../udp-port.ts";
import { type Finding, findingsOn } from "./finding.ts";

export type RouteBinds = Awaited<ReturnType<typeof listBinds>>;

export async function checkHttpPort(host: string, port: number): Promise<Finding> {
  const { ok, fail } = findingsOn("HTTP port");
  try {
    await (await listen(host, port)).close();
    return ok(`${dialHost(host)}:${port} is free`);
  } catch (error) {
    if (!(error instanceof ListenError)) throw error;
    return fail(error.problem, error.fix);
  }
}

export async function checkMediaPorts(mediaBind: string, binds: RouteBinds): Promise<Finding[]> {
  const { ok, fail } = findingsOn("Media ports");
  const failures: Finding[] = [];
  await tryUdpPort(mediaBind, 0).catch(() => {
    failures.push(fail(`this machine has no address ${mediaBind}`, "choose another with --media-bind"));
  });
  for (const { routeName, host, port } of binds) {
    await tryUdpPort(host, port).catch((error) => {
      const wanted = `route "${routeName}" needs UDP port ${port} on ${host}`;
      failures.push(
        codeOf(error) === "EADDRINUSE"
          ? fail(
              `${wanted}, which is in use`,
              `stop the program that "lsof -i UDP:${port}" names, or change the port`,
            )
          : fail(`${wanted}: ${messageOf(error)}`, "change the endpoint's address or port"),
      );
    });
  }
  return failures.length > 0
    ? failures
    : [ok(`${mediaBind} can be bound, and no route's port is taken (${binds.length} tried)`)];
}

/** The kernel shrinks a buffer to its limit without a word, and bursts are then lost. */
export async function checkUdpBuffers(wantedBytes: number): Promise<Finding> {
  const { ok, warn } = findingsOn("UDP buffers");
  const granted = await grantedBytes(wantedBytes);
  if (granted >= wantedBytes)
    return ok(`the system grants the ${wantedBytes} bytes that the engine asks for`);
  return warn(
    `the system grants ${granted} of the ${wantedBytes} bytes that the engine asks for, so bursts may be lost`,
    process.platform === "darwin"
      ? `sudo sysctl -w kern.ipc.maxsockbuf=${wantedBytes * 2}`
      : `sudo sysctl -w net.core.rmem_max=${wantedBytes}, and keep that setting in /etc/sysctl.d`,
  );
}

async function grantedBytes(wanted: number): Promise<number> {
  const socket = createSocket("udp4");
  await once(socket.bind(0, "127.0.0.1"), "listening");
  try {
    socket.setRecvBufferSize(wanted);
  } catch {
    // macOS refuses a size over its limit, and keeps the default.
  }
  const reported = socket.getRecvBufferSize();
  socket.close();
  // Linux reports twice the size, counting its own bookkeeping.
  return process.platform === "linux" ? reported / 2 : reported;
}
