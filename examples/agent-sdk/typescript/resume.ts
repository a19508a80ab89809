// Resumes a session and forks it. It lives in a store, so each step could be on another machine.

import { getSessionMessages, InMemorySessionStore, type Options, query } from "@anthropic-ai/claude-agent-sdk";
import { onTenter } from "./on_tenter.ts";

const sessionStore = new InMemorySessionStore();

/** Runs one turn in a process of its own, and returns the session's id. */
async function say(prompt: string, options: Options = {}): Promise<string> {
  let id = "";
  for await (const message of query({ prompt, options: onTenter({ ...options, sessionStore }) })) {
    if (message.type === "result") id = message.session_id;
  }
  return id;
}

const original = await say("The frame is oak");
await say("The hooks are brass", { resume: original });
const fork = await say("What if they were steel?", { resume: original, forkSession: true });

for (const [name, id] of Object.entries({ original, fork })) {
  const messages = await getSessionMessages(id, { sessionStore });
  console.log(`the ${name} has ${messages.length} messages`);
}
