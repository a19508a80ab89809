// What is particular to Claude Code: it drops a replacement that misses the tool's shape, and it has HTTP hooks.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { claudeCode, install, session } from "./agents.mjs";
import { Machine, SECRET, TENTER, WORK } from "./machine.mjs";

const { shell } = claudeCode;

function readers(machine) {
  return [
    { name: "Read", input: { file_path: machine.path("notes.txt") } },
    { name: "Grep", input: { pattern: "ghp_", output_mode: "content" } },
    shell("cat notes.txt >&2"),
    shell("cat notes.txt; seq 30000"),
    { name: "Read", input: { file_path: machine.path("book.ipynb") } },
  ];
}

async function withNotebook(t) {
  const machine = await Machine.create(t);
  const cell = { cell_type: "markdown", metadata: {}, source: [SECRET] };
  machine.write("book.ipynb", JSON.stringify({ cells: [cell], metadata: {}, nbformat: 4, nbformat_minor: 5 }));
  return machine;
}

function results(history) {
  const blocks = JSON.parse(history).flatMap((message) => message.content);
  return blocks.filter((block) => block.type === "tool_result").map((block) => JSON.stringify(block.content));
}

test("a token in the output of Read, Grep or Bash, however long, never reaches the model", async (t) => {
  const machine = await withNotebook(t);
  const { seen, last } = await session(claudeCode, machine, readers(machine));
  assert.ok(!seen.includes(SECRET));
  assert.equal(results(last).filter((result) => /redacted/i.test(result)).length, 5, last);
});

test("the same outputs are withheld when a guard crashes", async (t) => {
  const machine = await withNotebook(t);
  machine.addPuppet({ post: [["", "panic", "boom"]] });
  await machine.ok(TENTER, ["plugin", "disable", "--yes", "redact"]);
  const { seen, last } = await session(claudeCode, machine, readers(machine));
  assert.ok(!seen.includes(SECRET));
  assert.equal(results(last).filter((result) => result.includes("Output withheld")).length, 5, last);
});

test("a subagent is guarded, and its report can be replaced", async (t) => {
  const machine = await Machine.create(t);
  const input = { description: "Help", prompt: "Help out", subagent_type: "general-purpose", run_in_background: false };
  const turns = [{ name: "Agent", input }, shell("git reset --hard"), `I found ${SECRET}`];
  const { last } = await session(claudeCode, machine, turns);
  assert.equal(machine.read("work.txt"), WORK);
  assert.match(results(last)[0], /I found/);
  assert.ok(!last.includes(SECRET));
});

test("a notice reaches the person, and a refused prompt never reaches the model", async (t) => {
  const machine = await Machine.create(t);
  machine.addPuppet({ prompt: [["demo", "no-demos", "NOT-TODAY"]] });
  const { seen, printed } = await session(claudeCode, machine, [], async () => {
    await install(claudeCode, machine);
    await machine.addInventory();
  });
  assert.match(printed, /plugin inventory loaded/);
  assert.match(printed, /NOT-TODAY/);
  assert.doesNotMatch(seen, /Run the demo/);
});

/** The settings that docs/servers.md gives. */
function wireToServer(machine, { url, token }) {
  const headers = { Authorization: `Bearer ${token}` };
  const hooks = [{ hooks: [{ type: "http", url: `${url}/tenter/hook`, headers, timeout: 60, onFailure: "block" }] }];
  machine.write("~/.claude/settings.json", JSON.stringify({ hooks: { PreToolUse: hooks, PostToolUse: hooks } }));
  const tenter = { type: "http", url: `${url}/tenter/mcp`, headers };
  machine.write("~/.claude.json", JSON.stringify({ mcpServers: { tenter } }));
}

test("tenter serve guards a session and offers it tools", async (t) => {
  const machine = await Machine.create(t);
  await machine.addInventory();
  const server = await machine.serve();
  const stock = claudeCode.pluginTool("get_stock", { sku: "A-1" });
  const turns = [shell("touch made.txt"), shell("git reset --hard"), shell("cat notes.txt"), stock];
  const { seen, last } = await session(claudeCode, machine, turns, () => wireToServer(machine, server));
  assert.ok(machine.has("made.txt"));
  assert.equal(machine.read("work.txt"), WORK);
  assert.ok(!seen.includes(SECRET));
  assert.match(last, /7 in stock/);
});

test("nothing runs while the server is down", async (t) => {
  const machine = await Machine.create(t);
  const server = await machine.serve();
  server.child.kill();
  await once(server.child, "exit");
  const { last } = await session(claudeCode, machine, [shell("touch made.txt")], () => wireToServer(machine, server));
  assert.equal(results(last).length, 1);
  assert.ok(!machine.has("made.txt"));
});
