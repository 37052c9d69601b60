import { BlockList, isIP } from "node:net";
import { networkInterfaces } from "node:os";

function blockList(subnets: readonly string[]): BlockList {
  const list = new BlockList();
  for (const subnet of subnets) {
    const [address = "", bits] = subnet.split("/");
    list.addSubnet(address, Number(bits), isIP(address) === 6 ? "ipv6" : "ipv4");
  }
  return list;
}

/** The rest of IPv6 is local, multicast, unassigned, or an IPv4 address in disguise. */
const GLOBAL_IPV6 = blockList(["2000::/3"]);
/** IANA's special-purpose ranges, multicast, and the one public address at which Azure serves its own machines. */
const SPECIAL = blockList([
  ...["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"],
  ...["192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "192.168.0.0/16", "198.18.0.0/15"],
  ...["198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3", "168.63.129.16/32"],
  ...["2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20"],
]);

const attachedNetworks = () =>
  Object.values(networkInterfaces()).flatMap((list = []) => list.flatMap(({ cidr }) => cidr ?? []));

/** Whether an address is out on the internet. This machine's own networks are not, whatever their numbers. */
export function isPublicAddress(address: string, ownNetworks = attachedNetworks()): boolean {
  if (isIP(address) === 0 || address.includes("%")) return false;
  const family = isIP(address) === 6 ? "ipv6" : "ipv4";
  if (family === "ipv6" && !GLOBAL_IPV6.check(address, family)) return false;
  return !SPECIAL.check(address, family) && !blockList(ownNetworks).check(address, family);
}
