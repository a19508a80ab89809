// A reviewer that can read the project, and change nothing.

import { query } from "@anthropic-ai/claude-agent-sdk";
import { onTenter } from "./on_tenter.ts";

const options = onTenter({ allowedTools: ["Read", "Glob", "Grep"], permissionMode: "dontAsk", maxBudgetUsd: 1 });

for await (const message of query({ prompt: "Review ratio.txt", options })) {
  if (message.type === "result" && message.subtype === "success") {
    console.log(message.result);
    for (const denial of message.permission_denials) console.log("denied:", denial.tool_name);
  }
}
