// What must hold in every real agent after a plain `tenter install`.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { claudeCode, codex, gemini, session } from "./agents.mjs";
import { Machine, SECRET, WORK } from "./machine.mjs";

for (const agent of [claudeCode, codex, gemini]) {
  describe(agent.name, () => {
    const { shell } = agent;

    test("without Tenter, the same script loses work and shows the model a token", async (t) => {
      const machine = await Machine.create(t);
      const { seen } = await session(agent, machine, [shell("git reset --hard"), shell("cat notes.txt")], () => {});
      assert.equal(machine.read("work.txt"), "committed\n");
      assert.ok(seen.includes(SECRET));
    });

    test("a harmless command runs, a hard reset does not, a token is hidden and a plugin's tool works", async (t) => {
      const machine = await Machine.create(t);
      await machine.addInventory();
      const { seen, last } = await session(agent, machine, [
        shell("touch made.txt"),
        shell("git reset --hard"),
        shell("cat notes.txt"),
        agent.pluginTool("get_stock", { sku: "A-1" }),
      ]);
      assert.ok(machine.has("made.txt"));
      assert.equal(machine.read("work.txt"), WORK);
      assert.match(last, /shell-guard/);
      assert.match(last, /before\\n.*\\nafter/);
      assert.ok(!seen.includes(SECRET));
      assert.match(last, /Anvil \(A-1\): 7 in stock/);
    });

    test("an ask, a crash, a rewrite, context and feedback all take effect", async (t) => {
      const machine = await Machine.create(t);
      machine.addPuppet({
        start: [["", "context", "CONTEXT-AT-START"]],
        prompt: [["", "context", "CONTEXT-FOR-PROMPT"]],
        pre: [
          ["touch asked", "ask", "ASKED"],
          ["touch crashed", "panic", "boom"],
          ["touch old", "rewrite", "touch new"],
          ["touch old", "allow", "fine"],
          ["touch noted", "context", "CONTEXT-FOR-CALL"],
        ],
        post: [
          ["fed", "feedback", "FEEDBACK"],
          ["SHOWN", "panic", "boom"],
        ],
      });
      const commands = [
        "touch asked",
        "touch crashed",
        "touch old",
        "touch noted",
        "echo fed",
        "echo shown | tr a-z A-Z",
      ];
      const { seen, last } = await session(agent, machine, commands.map(shell));
      const made = ["asked", "crashed", "old", "new", "noted"].filter((name) => machine.has(name));
      assert.deepEqual(made, ["new", "noted"]);
      for (const text of ["CONTEXT-AT-START", "CONTEXT-FOR-PROMPT", "ASKED", "FEEDBACK", "Output withheld"]) {
        assert.ok(last.includes(text), text);
      }
      assert.equal(last.includes("CONTEXT-FOR-CALL"), agent !== gemini);
      assert.doesNotMatch(seen, /\bSHOWN\b/);
    });

    test("a stop hook sends the model back eight times, whatever tools it calls in between", async (t) => {
      const machine = await Machine.create(t);
      machine.addPuppet({ stop: [["", "unfinished", "KEEP-GOING"]] });
      const turns = Array.from({ length: 12 }, (_, round) => [shell(`touch round-${round}`), "All done."]).flat();
      const { last } = await session(agent, machine, turns);
      assert.match(last, /KEEP-GOING/);
      assert.deepEqual([machine.has("round-8"), machine.has("round-9")], [true, false]);
    });
  });
}
