// Routes each WIT export to the handler that the author declared.

// This comes first, so that `console` exists when the author's code is evaluated.
import "./globals.ts";
import * as event from "tenter:plugin/event@0.1.0";
import declared from "tenter-plugin";
import { Call, type Kind, type Stop } from "./call.ts";
import { connectGlobals } from "./globals.ts";
import { manifest } from "./plugin.ts";
import type { Answer, Objection, OutputVerdict, Verdict } from "./verdict.ts";

type ToolCall = { name: string; kind: Kind };

if (declared?.name === undefined) {
  throw new TypeError("the main file needs `export default definePlugin({ name, ... })`");
}
const plugin = declared;

/** Runs a handler. If it throws, the author gets the stack, and the host the message. */
function run<T>(handler: () => T): T {
  connectGlobals();
  try {
    return synchronous(handler());
  } catch (error) {
    console.error(error);
    throw error instanceof Error ? error.message : String(error);
  }
}

function synchronous<T>(result: T): T {
  if (result instanceof Promise) throw new TypeError("a handler cannot be async; remove `async`");
  return result;
}

/** A hook's answers as a list. Each must have the key `mark`, or the runtime would trap with no clue. */
function answers<V extends object>(mark: keyof V, judge: () => Answer<V>): V[] {
  return run(() => {
    const answer = synchronous(judge());
    const list = !answer ? [] : typeof answer === "object" && Symbol.iterator in answer ? [...answer] : [answer];
    if (list.every((each) => mark in Object(each))) return list;
    throw new TypeError(`this hook cannot answer ${JSON.stringify(list)}; return what the SDK's functions make`);
  });
}

function missing(): never {
  throw new TypeError("the plugin has no such handler");
}

function stopOf(continuations: number): Stop {
  return { continuations, lastMessage: event.text() };
}

export const describe = {
  describe: (): string => JSON.stringify(manifest(plugin)),
};

export const init = {
  init: (settings: string): void => void run(() => plugin.init?.(JSON.parse(settings))),
};

export const preToolUse = {
  handle: ({ name, kind }: ToolCall): Verdict[] =>
    answers<Verdict>("tag", () => (plugin.preToolUse ?? missing()).handle(new Call(name, kind))),
};

export const postToolUse = {
  handle: ({ name, kind }: ToolCall, failed: boolean): OutputVerdict[] =>
    answers<OutputVerdict>("tag", () =>
      (plugin.postToolUse ?? missing()).handle(new Call(name, kind), { failed, text: event.text() }),
    ),
};

export const stop = {
  handle: (continuations: number): Objection[] =>
    answers<Objection>("rule", () => plugin.stop?.(stopOf(continuations))),
};

export const subagentStop = {
  handle: (continuations: number): Objection[] =>
    answers<Objection>("rule", () => plugin.subagentStop?.(stopOf(continuations))),
};

export const promptSubmit = {
  handle: (): Objection[] => answers<Objection>("rule", () => plugin.promptSubmit?.(event.text())),
};

export const sessionStart = {
  handle: (source: string): void => void run(() => plugin.sessionStart?.(source)),
};

export const sessionEnd = {
  handle: (reason: string): void => void run(() => plugin.sessionEnd?.(reason)),
};

export const tools = {
  call: (name: string, args: string): string =>
    run(() => synchronous((plugin.tools?.[name] ?? missing()).run(JSON.parse(args))).toWellFormed()),
};
