// The session, settings, variables and programs.

import * as event from "tenter:plugin/event@0.1.0";
import * as host from "tenter:plugin/host@0.1.0";
import * as programs from "tenter:plugin/programs@0.1.0";
import { getEnvironment } from "wasi:cli/environment@0.2.0";
import type { Session } from "./call.ts";

/** How a program ended, and what it printed. */
export interface Exit {
  code: number;
  output: string;
  errors: string;
}

/** The session that the current event or tool call belongs to. */
export function session(): Session {
  return event.session();
}

/** The plugin's `settings` table, which the host has checked against its schema. */
export function settings<T = Record<string, unknown>>(): T {
  return JSON.parse(host.settings());
}

/** Tells the model something, whatever the verdict. */
export function addContext(text: string): void {
  host.addContext(text.toWellFormed());
}

/** False if the operator has switched this rule off. */
export function ruleEnabled(rule: string): boolean {
  return host.ruleEnabled(rule);
}

/** Tenter's own folders and its program, for guards that protect them. */
export function ownFolders(): string[] {
  return host.ownFolders();
}

/** An environment variable, if it is set and granted. */
export function env(name: string): string | undefined {
  return new Map(getEnvironment()).get(name);
}

/** Runs a granted program in the project's root, with no shell, and `input` on its standard input. */
export function run(args: readonly string[], input = ""): Exit {
  return programs.run(args, input);
}
