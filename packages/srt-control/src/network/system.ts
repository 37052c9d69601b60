import { readdirSync, readFileSync } from "node:fs";
import { type NetworkInterfaceInfo, networkInterfaces } from "node:os";
import { NO_ADDRESS } from "../model/config.ts";

const SYSFS = "/sys/class/net";
const FLAGS = { UP: 0x1, BROADCAST: 0x2, LOOPBACK: 0x8, POINTOPOINT: 0x10, MULTICAST: 0x1000 };

export interface SystemInterface {
  sys_name: string;
  ip: string;
  /** Null on a system that does not tell. */
  multicast_supported: boolean | null;
  raw_description: string;
}

interface Device {
  flags: string[];
  mtu: string;
  mac: string;
}

let lastAddresses: ReturnType<typeof networkInterfaces> = {};

/** Asking takes a file descriptor. With none to spare, the last answer stands: the interfaces have not gone. */
export function systemAddresses(): typeof lastAddresses {
  try {
    lastAddresses = networkInterfaces();
  } catch {}
  return lastAddresses;
}

/** Node lists only the interfaces that are up and have an address, and none of their flags. */
function linuxLinks(): Map<string, Device> {
  if (process.platform !== "linux") return new Map();
  const names = readdirSync(SYSFS, { withFileTypes: true }).filter((entry) => !entry.isFile());
  return new Map(
    names.flatMap(({ name }) => {
      try {
        return [[name, linuxLink(name)]];
      } catch {
        // It has gone since it was listed, as a container's does.
        return [];
      }
    }),
  );
}

function linuxLink(name: string): Device {
  const read = (file: string) => readFileSync(`${SYSFS}/${name}/${file}`, "utf8").trim();
  const bits = Number(read("flags"));
  const flags = Object.entries(FLAGS).flatMap(([flag, bit]) => (bits & bit ? [flag] : []));
  return { flags, mtu: read("mtu"), mac: read("address") };
}

/** IPv4 first, then routable IPv6, then link-local. */
export function byPreference(addresses: NetworkInterfaceInfo[]): NetworkInterfaceInfo[] {
  const rank = (address: NetworkInterfaceInfo) => (address.family === "IPv4" ? 0 : address.scopeid ? 2 : 1);
  return addresses.toSorted((a, b) => rank(a) - rank(b));
}

function describe(name: string, addresses: NetworkInterfaceInfo[], link: Device | undefined): string {
  const mac = link?.mac ?? addresses[0]?.mac;
  const lines = addresses.map(({ family, address, netmask, cidr }) =>
    family === "IPv4"
      ? `inet ${address}  netmask ${netmask}`
      : `inet6 ${address}  prefixlen ${cidr?.split("/")[1]}`,
  );
  const heading = link ? `${name}: flags=<${link.flags.join(",")}>  mtu ${link.mtu}` : `${name}:`;
  return [heading, ...lines, ...(mac ? [`ether ${mac}`] : [])].join("\n        ");
}

/** The host's interfaces, each also described in ifconfig's layout. */
export function listSystemInterfaces(): SystemInterface[] {
  const addressed = systemAddresses();
  const links = linuxLinks();
  const names = [...new Set([...Object.keys(addressed), ...links.keys()])].sort();
  return names.map((name) => {
    const addresses = byPreference(addressed[name] ?? []);
    const link = links.get(name);
    return {
      sys_name: name,
      ip: addresses[0]?.cidr ?? NO_ADDRESS,
      multicast_supported: link?.flags.includes("MULTICAST") ?? null,
      raw_description: describe(name, addresses, link),
    };
  });
}
