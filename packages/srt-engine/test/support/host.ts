// A program that embeds the engine, for the tests that kill or interrupt one.
import { startEngine } from "../../src/index.ts";

const engine = await startEngine({ logger: { error: (fields) => console.log(JSON.stringify(fields)) } });
process.on("SIGINT", async () => {
  // A round trip shows that the signal did not end the engine.
  await engine.removeRoute("none");
  await engine.stop();
  console.log("stopped");
});
console.log(engine.pid);
