import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FieldError } from "../tools/errors.ts";
import { parseEndpointUrl } from "./url.ts";

const parse = (url, kind = "source") => parseEndpointUrl(url, { kind });
const SRT_CALLER = { schema: "SRT", mode: "caller", address: "cdn.example", port: 9000 };
const SRT_LISTENER = { schema: "SRT", mode: "listener", localport: 9000 };

test.each([
  ["srt://cdn.example:9000", SRT_CALLER],
  ['  "SRT://cdn.example:9000/?MODE=Caller&"\n', SRT_CALLER],
  ["srt://cdn.example:9000?mode=client&pkt_size=1316&transtype=live&timeout=5000000", SRT_CALLER],
  ["srt://cdn.example:9000?latency=200&pbkeylen=32", { ...SRT_CALLER, latency: 200, pbkeylen: 32 }],
  [
    "srt://cdn.example:9000?streamid=#!::r=cam1,m=publish&latency=80",
    { ...SRT_CALLER, streamid: "#!::r=cam1,m=publish", latency: 80 },
  ],
  ["srt://cdn.example:9000?passphrase=longsecret%40", { ...SRT_CALLER, passphrase: "longsecret%40" }],
  ["srt://cdn.example:9000?passphrase=a/b?c=d@e:f#g", { ...SRT_CALLER, passphrase: "a/b?c=d@e:f#g" }],
  ["srt://:9000", SRT_LISTENER],
  ["srt://:9000?adapter=10.0.0.5", { ...SRT_LISTENER, localaddress: "10.0.0.5" }],
  ["srt://0.0.0.0:9000?mode=listener", { ...SRT_LISTENER, localaddress: "0.0.0.0" }],
  ["srt://[::1]:9000?mode=server", { ...SRT_LISTENER, localaddress: "::1" }],
  [
    "srt://cdn.example:9000?mode=rendezvous&port=9001",
    { ...SRT_CALLER, mode: "rendezvous", localport: 9001 },
  ],
  ["udp://@239.1.1.1:5000?fifo_size=1000", { schema: "UDP", address: "239.1.1.1", port: 5000 }],
  ["rtp://@:5004", { schema: "RTP", port: 5004 }],
])("reads %j", (url, settings) => {
  expect(parse(url)).toEqual(settings);
});

test.each([
  ["srt://cdn.example:9000?latency=200000", /microseconds.*latency=200$/],
  ["srt://cdn.example:9000?latency=50000", /microseconds.*latency=50$/],
  ["srt://cdn.example:9000?latency=200&rcvlatency=300", /two values for latency/],
  ["srt://cdn.example:9000?passphase=0123456789", /"passphase", which is not known/],
  ["srt://cdn.example:9000?passphrase=01234+56789", /"\+" in its passphrase/],
  ["srt://cdn.example:9000?transtype=file", /live as its transtype/],
  ["srt://cdn.example:9000?constructor=1", /"constructor", which is not known/],
  ["udp://10.0.0.5:5000?passphrase=0123456789", /not known for UDP/],
  ["srt://cdn.example", /host:port/],
  ["srt://::1:9000", /IPv6 address in brackets/],
  ["srt://cdn.example:70000", /1 to 65535/],
  ["srt://cdn.example:9000/live/cam1", /no path/],
  ["srt://:9000?mode=caller", /must name the host/],
  ["rtmp://cdn.example/live/key", /RTMP, which is not supported yet/],
  ["cdn.example:9000", /starts with srt:\/\//],
])("refuses %j", (url, message) => {
  expect(() => parse(url)).toThrow(message);
});

test("a destination needs a host, and cannot be RTP", () => {
  expect(() => parse("udp://:5000", "destination")).toThrow(/must name the host/);
  expect(() => parse("rtp://10.0.0.5:5000", "destination")).toThrow(/only a source/);
});

describe("properties", () => {
  const settings = { seed: 9000, numRuns: 1000 };
  const attempt = (url) => {
    try {
      return parse(url);
    } catch (error) {
      expect(error).toBeInstanceOf(FieldError);
      return error;
    }
  };

  test("what is written into a URL is read back, in any order", () => {
    const secret = fc.stringMatching(/^[!#-%(-*,-~]{10,40}$/);
    const host = fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6()).filter((name) => !/^[0.:]*$/.test(name));
    const options = fc.record(
      {
        latency: fc.integer({ min: 20, max: 19_999 }),
        passphrase: secret,
        streamid: secret,
        pbkeylen: fc.constantFrom(16, 24, 32),
      },
      { requiredKeys: [] },
    );
    const pairs = options.chain((chosen) => {
      const entries = Object.entries(chosen);
      return fc.shuffledSubarray(entries, { minLength: entries.length });
    });
    const property = fc.property(
      host,
      fc.integer({ min: 1, max: 65535 }),
      pairs,
      (address, port, entries) => {
        const authority = address.includes(":") ? `[${address}]` : address;
        const query = entries.map((entry) => entry.join("=")).join("&");
        const expected = { schema: "SRT", mode: "caller", address, port, ...Object.fromEntries(entries) };
        expect(parse(`srt://${authority}:${port}?${query}`)).toEqual(expected);
      },
    );
    fc.assert(property, settings);
  });

  test("any passphrase is kept whole or refused, and no error shows a part of it", () => {
    const piece = fc.constantFrom("ZQZQ", "&", "+", "%26", "=", "#", "?", " ", "é", "/", "@");
    const passphrase = fc.array(piece, { minLength: 1 }).map((pieces) => pieces.join(""));
    const property = fc.property(passphrase, (secret) => {
      const result = attempt(`srt://cdn.example:9000?passphrase=${secret}&latency=200`);
      if (result instanceof Error) expect(JSON.stringify([result.message, result.data])).not.toMatch(/zq/i);
      else expect(result.passphrase).toBe(secret);
    });
    fc.assert(property, settings);
  });

  test("any text gives settings or a message", () => {
    const piece = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom(..."srt:// udp:// : [ ] ? & = 9000 mode __proto__".split(" ")),
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const result = attempt(`srt://${pieces.join("")}`);
      if (!(result instanceof Error)) expect(result.port ?? result.localport).toBeGreaterThan(0);
    });
    fc.assert(property, settings);
  });
});
