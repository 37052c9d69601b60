import { expect, test } from "vitest";
import { isPublicAddress } from "./public-address.ts";

const words = (text) => text.trim().split(/\s+/);

test("private, special and disguised addresses are not public", () => {
  const addresses = words(`
    0.0.0.0 0.1.2.3 10.255.255.255 100.64.0.0 100.127.255.255 127.9.9.9 169.254.169.254 172.16.0.0 172.31.255.255
    192.0.0.192 192.168.0.1 198.19.255.255 168.63.129.16 224.0.0.1 239.1.1.1 255.255.255.255
    :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 ::ffff:a00:1 ::ffff:8.8.8.8 64:ff9b::a00:1 2002:a00:1:: 2001:0:1::1 2001:db8::1
    fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1 2606:4700::1%eth0 example.com 010.0.0.1`);
  expect(addresses.filter((address) => isPublicAddress(address, []))).toEqual([]);
});

test("their neighbours are, unless they are on one of this machine's networks", () => {
  const addresses = words(
    "9.255.255.255 11.0.0.0 100.128.0.0 172.32.0.0 223.255.255.255 2606:4700::1 2a00:1:2:3::9",
  );
  expect(addresses.filter((address) => !isPublicAddress(address, []))).toEqual([]);
  const own = ["11.0.0.7/24", "2a00:1:2:3::1/64"];
  expect(addresses.filter((address) => !isPublicAddress(address, own))).toEqual([
    "11.0.0.0",
    "2a00:1:2:3::9",
  ]);
});
