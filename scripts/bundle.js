// Builds the package in the current folder as a few files, since Node takes longer to find a module than to run it.
import { build } from "esbuild";

await build({
  entryPoints: process.argv.slice(2),
  outbase: "src",
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  packages: "external",
  // The runtime picks these, by the package's conditions.
  external: ["#*"],
  logLevel: "warning",
});
