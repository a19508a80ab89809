// The `no-sudo` guard as a hook script. It only splits the command at spaces.
// CommonJS, which Node starts sooner than a module.

const { readFileSync } = require("node:fs");

/** @type {string} */
const command = JSON.parse(readFileSync(0, "utf8")).tool_input.command ?? "";
if (command.split(/\s+/).includes("sudo")) {
  console.error("sudo is not allowed here. Do without it.");
  process.exitCode = 2;
}
