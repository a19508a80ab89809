// Bundles a plugin with the SDK and makes a component of it. `tenter build` runs this in the project.

import { writeFile } from "node:fs/promises";
import { SourceMap } from "node:module";
import { componentize } from "componentize-qjs";
import { build } from "esbuild";

const [source, witPath, output] = /** @type {[string, string, string]} */ (process.argv.slice(2));

// esbuild has printed its errors by the time that it fails.
const { outputFiles } = await build({
  entryPoints: ["./tenter-sdk/exports.ts"],
  alias: { tenter: "./tenter-sdk/index.ts", "tenter-plugin": `./${source}` },
  external: ["tenter:*", "wasi:*"],
  bundle: true,
  format: "esm",
  platform: "neutral",
  mainFields: ["module", "main"],
  target: "es2024",
  sourcemap: "external",
  outfile: "bundle.js",
  write: false,
}).catch(() => process.exit(1));

/** @param {string} ending */
const text = (ending) => outputFiles.find((file) => file.path.endsWith(ending))?.text ?? "";
const code = text(".js");

// For stacks: where each line of the bundle was written. One string costs least in the snapshot.
const map = new SourceMap(JSON.parse(text(".map")));
const origins = code.split("\n").map((line, number) => {
  const entry = map.findEntry(number, line.search(/\S|$/));
  return "originalLine" in entry ? `${entry.originalSource}:${entry.originalLine + 1}` : "";
});
const jsSource = `globalThis.tenterOrigins = ${JSON.stringify(origins.join("\n"))}; ${code}`;

try {
  const { component } = await componentize({ witPath, world: "javascript", jsSource, sync: true });
  await writeFile(output, component);
} catch (error) {
  const message = error instanceof Error ? error.message : String(error);
  const early = message.match(/unknown import: `(.*)`/)?.[1];
  console.error(
    early
      ? `${early} is called at the top level, which runs during the build. Call it in a handler.`
      : message.replace(/\S*user\.js:(\d+):\d+/g, (_, line) => `(${origins[line - 1]}`),
  );
  process.exit(1);
}
