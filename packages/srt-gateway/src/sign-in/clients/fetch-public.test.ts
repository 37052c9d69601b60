import { expect, test } from "vitest";
import { startSite } from "../../../test/sign-in/site.ts";
import { fetchPublic } from "./fetch-public.ts";

test("no connection is made to a private address, however it is written or looked up", async () => {
  const site = await startSite((_request, response) => response.end("{}"));
  const hosts = [
    "127.0.0.1",
    "127.1",
    "2130706433",
    "0x7f000001",
    "[::ffff:127.0.0.1]",
    "localhost",
    "LOCALHOST.",
  ];
  for (const host of [...hosts, "assistant.test"])
    await expect(fetchPublic(`https://${host}:${site.port}/a`), host).rejects.toThrow(
      "has no public address",
    );
  expect(site.connections()).toBe(0);

  site.makePublic();
  for (const url of [site.url.replace("https", "http"), site.url.replace("//", "//user:secret@")])
    await expect(fetchPublic(url)).rejects.toThrow("must start with https://");
  expect(site.connections()).toBe(0);
});

test("a public site is asked once, at the address that was checked, and within bounds", async () => {
  const asked = [];
  const site = await startSite(({ url }, response) => {
    asked.push(url);
    if (url === "/moved") response.writeHead(302, { location: `https://127.0.0.1:${site.port}/inner` }).end();
    else if (url === "/large") response.write("x".repeat(40_000));
    else if (url === "/unfinished") response.write("{");
    else if (url !== "/silent") response.writeHead(200, { "cache-control": "max-age=60" }).end('{"a":1}');
  });
  site.makePublic();

  const response = await fetchPublic(`${site.url}/client.json`, 30_000);
  expect([await response.json(), response.headers.get("cache-control")]).toEqual([{ a: 1 }, "max-age=60"]);
  expect(site.resolve).toHaveBeenCalledTimes(1);
  await expect(fetchPublic(`${site.url}/moved`, 30_000)).rejects.toThrow("answered 302");
  await expect(fetchPublic(`${site.url}/large`, 30_000)).rejects.toThrow("larger than");
  await expect(fetchPublic(`https://other.test:${site.port}/`, 30_000)).rejects.toThrow("altnames");
  expect(asked).toEqual(["/client.json", "/moved", "/large"]);
  for (const path of ["/silent", "/unfinished"])
    await expect(fetchPublic(site.url + path, 200)).rejects.toThrow("took longer than 200 ms");
});
