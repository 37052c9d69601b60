// Runs one server in a process of its own, and tells the parent what it has used.
const [name, port] = process.argv.slice(2);
const { start } = await import(`./servers/${name}.js`);
await start(Number(port));

const READINGS = {
  cpuMicroseconds() {
    const { user, system } = process.cpuUsage();
    return user + system;
  },
  memory() {
    globalThis.gc();
    return process.memoryUsage();
  },
};
process.on("message", (reading) => process.send(READINGS[reading]()));
process.on("disconnect", () => process.exit());
process.send("ready");
