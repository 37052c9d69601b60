// Scenarios for isolated.ts, which gives them its network and its helpers.
import { execFile, execSync, spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { libc } from "../../src/native/libc.ts";
import { datagram, receiveFrom } from "../../src/native/udp-socket.ts";

const [AF_PACKET, SOCK_DGRAM, EVERY_PROTOCOL] = [17, 2, 0x300];
const run = async (line) =>
  (await promisify(execFile)(line.split(/\s+/)[0], line.split(/\s+/).slice(1))).stdout;

export const datagramScenarios = ({ engine, hear, local, send, until }) => ({
  /** Who is heard of two senders to one group, and what the kernel was asked for. */
  async senders(group, first, second, chosenBy) {
    execSync(`ip addr add ${second} dev red ${group.includes(":") ? "nodad" : ""}`);
    if (chosenBy === "route") execSync(`ip route add ${group} dev red table local`);
    const on = {
      bind: { host: group, port: 5000 },
      multicastInterface: chosenBy === "name" ? "red" : undefined,
    };
    const heard = [await hear({ ...on, senders: [second] })];
    const filters = readFileSync(`/proc/net/mcfilter${group.includes(":") ? 6 : ""}`, "utf8");
    heard.push(await hear({ ...on, senders: [first] }), await hear({ ...on, blockedSenders: [first] }));
    const unicast = { host: first, port: 5001 };
    heard.push(await hear({ bind: unicast, senders: [second] }));
    for (const host of [first, second]) {
      await send(`group from ${host}`, { peer: on.bind, bind: { host }, multicastInterface: "red" });
      await send(`unicast from ${host}`, { peer: unicast, bind: { host } });
    }
    await until(() => heard.every((texts) => texts.length > 30));
    return { heard: heard.map((texts) => [...new Set(texts)]), joins: filters.trim().split("\n").length - 1 };
  },

  /** The TOS byte and the hop limit, as they are on the wire. */
  async marks() {
    const wire = libc.socket(AF_PACKET, SOCK_DGRAM, EVERY_PROTOCOL);
    const marks = { tos: 0xb8, unicastTtl: 7 };
    await send("udp4", { peer: local(5000), ...marks });
    await send("rtp6", { protocol: "rtp", peer: { host: "::1", port: 5000 }, ...marks });
    await send("many", {
      protocol: "rtp",
      peer: { host: "239.1.1.1", port: 5000 },
      multicastInterface: "red",
      multicastTtl: 9,
      tos: 0x20,
    });
    const seen = {};
    await until(() => {
      for (let length = receiveFrom(wire); length >= 0; length = receiveFrom(wire)) {
        const { bytes } = datagram;
        const isIpv4 = bytes[0] >> 4 === 4;
        if (bytes.readUInt16BE(isIpv4 ? 22 : 42) !== 5000) continue;
        const found = isIpv4 ? [bytes[1], bytes[8]] : [(bytes.readUInt16BE(0) >> 4) & 0xff, bytes[7]];
        seen[bytes.toString("latin1", length - 4, length)] = found;
      }
      return Object.keys(seen).length === 3;
    });
    return seen;
  },

  /** RTP readers take a second port for RTCP, which is free only here. */
  async rtpOut() {
    const copies = [[], []];
    for (const [index, got] of copies.entries()) {
      await once(
        createSocket("udp4", (bytes) => got.push(bytes)).bind(5010 + index, "127.0.0.1"),
        "listening",
      );
    }
    const destinations = [5002, 5004, 5010, 5011].map((port) => ({
      id: `to ${port}`,
      protocol: "rtp",
      peer: local(port),
    }));
    const failover = { mode: "disabled", switchAfterMs: 500, cooldownMs: 0, primaryStableMs: 0 };
    await engine.setRoute({
      id: "rtp",
      failover,
      sources: [{ id: "in", protocol: "udp", bind: local(5000) }],
      destinations,
    });
    const encode = "-v error -re -f lavfi -i testsrc2=size=160x90 -t 35 -g 5 -f mpegts udp://127.0.0.1:5000";
    const encoder = spawn("ffmpeg", encode.split(" "), { stdio: "ignore" });
    const [ffmpeg, gstreamer] = await Promise.all([
      run("ffmpeg -v error -analyzeduration 500000 -i rtp://127.0.0.1:5002 -frames:v 20 -f framecrc -"),
      run(`gst-launch-1.0 -v udpsrc address=127.0.0.1 port=5004 num-buffers=100
        caps=application/x-rtp,media=video,clock-rate=90000,encoding-name=MP2T,payload=33
        ! rtpjitterbuffer ! rtpmp2tdepay ! tsdemux ! mpegvideoparse ! fakesink`),
    ]).finally(() => encoder.kill("SIGKILL"));
    const count = Math.min(...copies.map(({ length }) => length));
    const [headers, others] = copies.map((got) =>
      got.slice(0, count).map((bytes) => bytes.toString("hex", 0, 12)),
    );
    const field = (index, at, length) => copies[0][index].readUIntBE(at, length);
    const steps = headers.slice(1).map((_, index) => (field(index + 1, 2, 2) - field(index, 2, 2)) & 0xffff);
    return {
      frames: ffmpeg.match(/^0,/gm).length,
      isParsed: gstreamer.includes("width=(int)160"),
      typesAndSsrcs: [...new Set(headers.map((hex) => hex.slice(0, 4) + hex.slice(16)))],
      steps: [...new Set(steps)],
      areCopies: headers.join() === others.join(),
    };
  },
});
