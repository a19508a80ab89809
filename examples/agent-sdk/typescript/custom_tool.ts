// An agent whose only tool is a function of this program.

import { createSdkMcpServer, query, tool } from "@anthropic-ai/claude-agent-sdk";
import { z } from "zod";
import { onTenter } from "./on_tenter.ts";

const STOCK = new Map([["H-12", 42]]);

const stock = tool("stock", "How many of a product there are", { code: z.string() }, async ({ code }) => {
  console.log("asked for", code);
  return { content: [{ type: "text", text: String(STOCK.get(code) ?? 0) }] };
});

const options = onTenter({
  tools: [],
  mcpServers: { inventory: createSdkMcpServer({ name: "inventory", tools: [stock] }) },
  allowedTools: ["mcp__inventory__stock"],
});

for await (const message of query({ prompt: "How many H-12 are there?", options })) {
  if (message.type === "result" && message.subtype === "success") console.log(message.result);
}
