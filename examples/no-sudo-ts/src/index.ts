// Denies any shell command that runs sudo, however it is wrapped or quoted.

import { definePlugin, deny } from "tenter";

export default definePlugin({
  name: "no-sudo",
  rules: { sudo: "Any command that runs sudo" },
  preToolUse: {
    kinds: ["shell"],
    handle: (call) =>
      call.shell.commands.some((command) => command.program === "sudo") &&
      deny("sudo", "sudo is not allowed here. Do without it."),
  },
});
