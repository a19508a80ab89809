// A plugin's description of itself: its manifest and its handlers, in one value.

import type { Call, Kind, Output, Stop } from "./call.ts";
import type { Answer, Objection, OutputVerdict, Verdict } from "./verdict.ts";

/** The calls that a hook is for: those that fit `kinds` or `tools`, or all if there is neither. */
export interface Matcher {
  kinds?: Kind[];
  /** An agent's own tool names. One that ends in `*` is a prefix. */
  tools?: string[];
  /** Narrows those to the calls whose input holds one of these texts. */
  mentions?: string[];
}

/** The capabilities that a plugin asks for. It gets those that the operator also grants. */
export interface Wants {
  read?: string[];
  write?: string[];
  http?: string[];
  env?: string[];
  run?: string[];
  verdicts?: ("allow" | "rewrite-input" | "rewrite-output")[];
}

/** A tool for the model. */
export interface Tool {
  description: string;
  /** A JSON Schema of type `object`. The host checks the arguments against it before `run`. */
  schema: object;
  /** Says that it changes nothing, so that it may run beside other calls. */
  readOnly?: boolean;
  /** Its result goes to the model, and so does the message of what it throws. */
  run(args: object): string;
}

/** What a plugin is, handles and wants. Every handler is synchronous. */
export interface Plugin {
  /** Operators know it by this: lower-case letters, digits, `-` and `_`. */
  name: string;
  version?: string;
  description?: string;
  /** The id of each rule that its verdicts name, with a line on what that stops. */
  rules?: Record<string, string>;
  /** The JSON Schema that its settings must fit. */
  settings?: object;
  wants?: Wants;
  tools?: Record<string, Tool>;
  /** Runs once with the settings. Every call then starts from the memory that it left. */
  init?(settings: object): undefined;
  preToolUse?: Matcher & { handle(call: Call): Answer<Verdict> };
  postToolUse?: Matcher & { handle(call: Call, output: Output): Answer<OutputVerdict> };
  stop?(stop: Stop): Answer<Objection>;
  subagentStop?(stop: Stop): Answer<Objection>;
  promptSubmit?(prompt: string): Answer<Objection>;
  sessionStart?(source: string): undefined;
  sessionEnd?(reason: string): undefined;
}

/** Gives a plugin its type. Make the result the default export of the main file. */
export function definePlugin(plugin: Plugin): Plugin {
  return plugin;
}

/** The manifest. A key that is not known here is taken for a hook, so the host refuses a misspelt one. */
export function manifest(plugin: Plugin): object {
  const { name, version, description, rules = {}, settings, wants, tools = {}, init, ...hooks } = plugin;
  const kebab = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return {
    name,
    version,
    description,
    settings,
    wants,
    init: init !== undefined,
    rules: Object.entries(rules).map(([id, description]) => ({ id, description })),
    hooks: Object.fromEntries(Object.entries(hooks).map(([key, hook]) => [kebab(key), { ...hook }])),
    tools: Object.entries(tools).map(([name, { readOnly, ...tool }]) => ({ name, "read-only": readOnly, ...tool })),
  };
}
