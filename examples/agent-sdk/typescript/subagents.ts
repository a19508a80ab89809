// Two subagents in the background. One that goes past its allowance of calls is stopped.

import { query } from "@anthropic-ai/claude-agent-sdk";
import { onTenter } from "./on_tenter.ts";

const ALLOWANCE = 1;

const options = onTenter({
  agents: { reader: { description: "Reads files", prompt: "Be brief.", tools: ["Read", "Grep"] } },
  // With no callback to serve, the SDK closes the control channel at the first result.
  canUseTool: async (tool) => (tool === "Agent" ? { behavior: "allow" } : { behavior: "deny", message: "Only read." }),
});
const session = query({ prompt: "Have one reader skim the project, and another study it", options });
const jobs = new Map<string, string>();

for await (const message of session) {
  if (message.type !== "system") continue;
  if (message.subtype === "task_started") {
    jobs.set(message.task_id, message.description);
  } else if (message.subtype === "task_progress" && message.usage.tool_uses > ALLOWANCE) {
    await session.stopTask(message.task_id);
  } else if (message.subtype === "task_notification") {
    console.log(`${jobs.get(message.task_id)}: ${message.status}`);
  }
}
