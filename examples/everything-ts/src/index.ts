// Uses every hook and capability once. Each language has the same plugin, under the same cases.

import {
  addContext,
  allow,
  ask,
  type Call,
  definePlugin,
  deny,
  env,
  feedback,
  files,
  http,
  objection,
  replace,
  rewrite,
  ruleEnabled,
  run,
  session,
  settings,
  shell,
  state,
  type Verdict,
} from "tenter";

interface Settings {
  banned?: string;
  greeting?: string;
}

let banned: string | undefined;

function* before(call: Call): Iterable<Verdict> {
  for (const { program, cwd } of call.shell.commands) {
    if (program === banned) yield deny("banned", `${program} is banned in ${cwd.text}.`);
  }
  if (call.shell.gaps.length > 0) yield ask("unclear", "This cannot be followed.");
  if (call.command === "pwd") yield allow("harmless", "It changes nothing.");
  if (call.command === "make") yield rewrite("quiet", "Less output.", { ...call.input, command: "make -s" });
  if (call.command === "crash") throw new Error("crashed on purpose");
  if (call.paths.some((path) => path.resolved.endsWith(".lock"))) {
    yield deny("lock", "Leave lock files to their tools.");
  }
  if (call.written.some((text) => text.includes("TODO"))) addContext("Finish each TODO.");
  if (call.url?.startsWith("http://")) yield deny("plain-http", "Use https.");
}

function act({ action, text }: { action: string; text: string }): string {
  switch (action) {
    case "greet":
      return `${settings<Settings>().greeting ?? "Hello"}, ${text}!`;
    case "analyse": {
      const { commands } = shell.analyseText(text, "/");
      return commands.map((command) => command.program).join(" ");
    }
    case "count":
      return `count ${state.update<number>("session", "count", (count = 0) => count + 1)}`;
    case "recall":
      return state.get<string>("project", text) ?? "nothing";
    case "read":
      try {
        return files.readText(text);
      } catch (error) {
        throw error instanceof files.FileError ? new Error("cannot read it") : error;
      }
    case "write":
      files.write("notes/last.txt", text);
      return "written";
    case "variable":
      return env(text) ?? "unset";
    case "run": {
      const { code, output } = run(["git", text]);
      return `${code} ${output}`;
    }
    case "post": {
      const response = http.send(text, { method: "POST", headers: { accept: "text/plain" }, body: "ping" });
      return `${response.status} ${response.text()}`;
    }
    case "clock":
      return String(Math.floor(Date.now() / 1000));
    default:
      throw new Error(`no action is called ${action}`);
  }
}

export default definePlugin({
  name: "everything",
  description: "Uses every hook and capability",
  rules: {
    banned: "The program that the settings ban",
    unclear: "A command that cannot be followed",
    harmless: "pwd needs no approval",
    quiet: "make runs with -s",
    lock: "A write to a lock file",
    "plain-http": "A fetch without TLS",
    failed: "A command that failed",
    password: "A password in an output",
    unfinished: "A stop with work left",
    silent: "A subagent with nothing to say",
    leak: "A password in a prompt",
  },
  settings: { type: "object", properties: { banned: { type: "string" }, greeting: { type: "string" } } },
  wants: {
    read: ["{project}/data"],
    write: ["{project}/notes"],
    env: ["TEAM"],
    run: ["git status"],
    http: ["api.example.com"],
    verdicts: ["allow", "rewrite-input", "rewrite-output"],
  },
  init(settings: Settings) {
    banned = settings.banned;
  },
  preToolUse: { kinds: ["shell", "write", "fetch"], handle: before },
  postToolUse: {
    tools: ["Bash"],
    handle: (call, { text, failed }) =>
      text.includes("hunter2") && ruleEnabled("password")
        ? replace("password", "Masked.", text.replaceAll("hunter2", "***"))
        : failed && feedback("failed", `${call.name} failed.`),
  },
  stop: ({ continuations, lastMessage }) =>
    continuations === 0 && lastMessage.includes("TODO") && objection("unfinished", "Finish the work."),
  subagentStop: ({ lastMessage }) => lastMessage === "" && objection("silent", "Say what you found."),
  promptSubmit: (prompt) => prompt.includes("hunter2") && objection("leak", "That is a password."),
  sessionStart(source) {
    console.log("a session starts");
    addContext(`Session ${session().id}: ${source}.`);
  },
  sessionEnd(reason) {
    state.remove("session", "count");
    state.set("project", "ended", reason);
  },
  tools: {
    act: {
      description: "Uses one capability.",
      schema: {
        type: "object",
        properties: { action: { type: "string" }, text: { type: "string" } },
        required: ["action", "text"],
      },
      run: act,
    },
  },
});
