import type { Logger } from "@patchbay/srt-toolkit";
import type { DataOptions } from "./storage/data-folder.ts";

export interface GatewayOptions extends DataOptions {
  logger: Logger;
  /** 127.0.0.1 unless set. Any address but loopback needs `allowedHosts`. */
  host?: string;
  /** 4000 unless set; 0 takes any free port. */
  port?: number;
  allowedHosts?: readonly string[];
  /** The addresses or ranges of the proxies whose `X-Forwarded-For` is believed. */
  trustedProxies?: readonly string[];
  /** Makes the gateway its own OAuth server. Its public URL is the first https:// one in `allowedHosts`. */
  signIn?: boolean;
  /** The address for listeners that name none. */
  mediaBind?: string;
  /** The TCP port of the RTMP sources that are pushed to. Defaults to 1935. */
  rtmpPort?: number;
  /** The name that encoders and players dial. */
  publicHost?: string;
  /** With `databaseUrl`: this node's name in the cluster. The host name unless set. */
  node?: string;
  /** Where the other nodes reach this one. The address that it listens on unless set. */
  nodeUrl?: string;
  /** How long this node may go unheard before it loses its routes. 5,000 unless set. */
  leaseMs?: number;
  /** The first admin's name: `admin` unless set. */
  username?: string;
  /** Unless set, it is generated once and kept in the data folder. */
  password?: string;
  webhookUrl?: string;
  /** Unless set, it is generated once and kept in the data folder. */
  webhookSecret?: string;
  victoriaMetricsUrl?: string;
  /** Events, log lines and the audit log are also sent there. */
  victoriaLogsUrl?: string;
}
