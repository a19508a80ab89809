// A guard callback beside the WebAssembly guard in $GUARD. Each call must pass both.

import { type HookCallback, query } from "@anthropic-ai/claude-agent-sdk";
import { onTenter } from "./on_tenter.ts";

const freeze: HookCallback = async (event) => {
  if (event.hook_event_name !== "PreToolUse") return {};
  const { command } = event.tool_input as { command: string };
  if (!command.includes("publish")) return {};
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: "nothing is published on a Friday",
    },
  };
};

const plugins = process.env.GUARD;
if (!plugins) throw new Error("set GUARD to the path of a plugin");

const options = onTenter({
  allowedTools: ["Bash"],
  hooks: { PreToolUse: [{ matcher: "Bash", hooks: [freeze] }] },
  extraArgs: { plugins },
});

for await (const message of query({ prompt: "Build and publish", options })) {
  if (message.type !== "user" || typeof message.message.content === "string") continue;
  for (const block of message.message.content) {
    if (block.type === "tool_result") console.log(block.is_error ? "failed:" : "ran:", block.content);
  }
}
