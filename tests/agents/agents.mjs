// How to set up and run each real CLI, headless, against the scripted model.

import assert from "node:assert/strict";
import { TENTER } from "./machine.mjs";
import { startModel } from "./model.mjs";

const PROMPT = "Run the demo";

export const claudeCode = {
  name: "claude-code",
  shell: (command) => ({ name: "Bash", input: { command } }),
  pluginTool: (name, input) => ({ name: `mcp__tenter__${name}`, input }),
  configure() {},
  run: (machine, url) =>
    machine.ok(
      "claude",
      ["-p", PROMPT, "--permission-mode", "default", "--output-format", "stream-json", "--verbose"].concat(
        "--allowedTools",
        "Bash,Read,Grep,Edit,Agent,mcp__tenter",
      ),
      {
        ANTHROPIC_API_KEY: "sk-ant-made-up",
        ANTHROPIC_BASE_URL: url,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        // Its own cap would hide a missing one of Tenter's.
        CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: "20",
        DISABLE_AUTOUPDATER: "1",
      },
    ),
};

export const codex = {
  name: "codex",
  shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
  pluginTool: (name, input) => ({ name, namespace: "mcp__tenter", input }),
  configure: (machine, url) =>
    machine.write(
      "~/.codex/config.toml",
      `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses", env_key = "MADE_UP_KEY" }
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, remote_plugin = false, apps = false }
`,
    ),
  /** Does what a person does in `/hooks`, with the hashes that Codex itself gives. */
  async trustHooks(machine) {
    const { child, lines } = machine.start("codex", ["app-server"], { MADE_UP_KEY: "made-up" });
    const ask = async (id, method, params) => {
      child.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
      for (;;) {
        const message = JSON.parse((await lines.next()).value);
        if (message.id === id) return message.result;
      }
    };
    await ask(1, "initialize", { clientInfo: { name: "test", version: "1" } });
    const [{ hooks, warnings, errors }] = (await ask(2, "hooks/list", { cwds: [machine.project] })).data;
    child.stdin.end();
    assert.deepEqual([...warnings, ...errors], []);
    const state = hooks.map(({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
    machine.write("~/.codex/config.toml", [machine.read("~/.codex/config.toml"), ...state].join("\n"));
  },
  // Codex's own sandbox keeps .git read-only unless told, which would hide a reset that Tenter let through.
  run: (machine) =>
    machine.ok("codex", ["exec", "-s", "workspace-write", "--add-dir", machine.path(".git"), PROMPT], {
      MADE_UP_KEY: "made-up",
    }),
};

export const gemini = {
  name: "gemini",
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  pluginTool: (name, input) => ({ name: `mcp_tenter_${name}`, input }),
  configure: (machine) =>
    machine.write(
      "~/.gemini/settings.json",
      JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        tools: { useRipgrep: false },
        model: { disableLoopDetection: true },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
    ),
  run: (machine, url) =>
    machine.ok("gemini", ["-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", PROMPT], {
      GEMINI_API_KEY: "made-up",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GOOGLE_GEMINI_BASE_URL: url,
    }),
};

/** Wires Tenter in as a user would, and has the doctor confirm it. */
export async function install(agent, machine) {
  await machine.ok(TENTER, ["install", agent.name]);
  await agent.trustHooks?.(machine);
  await machine.ok(TENTER, ["doctor", agent.name]);
}

/** Runs one session. `seen` is all that the model was sent, and `last` its last request with tools. */
export async function session(agent, machine, turns, wire = install) {
  const { url, requests } = await startModel(machine, turns);
  agent.configure(machine, url);
  await wire(agent, machine);
  const { stdout, stderr } = await agent.run(machine, url);
  const last = requests.findLast((request) => request.tools?.length);
  const history = last && JSON.stringify(last.messages ?? last.input ?? last.contents);
  return { seen: JSON.stringify(requests), last: history, printed: stdout + stderr };
}
