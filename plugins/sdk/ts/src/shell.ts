// What a shell command would do, as the host has worked it out. wit/shell.wit explains each field.

import * as host from "tenter:plugin/shell@0.1.0";

/** An index into `Analysis.commands`. */
export type Index = number;

/** An argument, a path or a piece of input, after expansion and with its quotes removed. */
export interface Word {
  text: string;
  kind: "literal" | "glob" | "unknown";
  fedBy: Index[];
}

/** One program or builtin that could run. A wrapper such as `sudo` is listed, and so is what it runs. */
export interface Command {
  /** The base name of the first word: `rm` for `/bin/rm`. */
  program: string;
  /** The program as it was named, then its arguments. */
  words: Word[];
  env: { name: string; value: Word }[];
  cwd: Word;
  redirects: { fd: number; mode: "read" | "write" | "append"; target: Word }[];
  stdin: { tag: "inherited" } | { tag: "text" | "file"; val: Word } | { tag: "pipe"; val: Index[] };
  stdout: "inherited" | "pipe" | "captured" | "file";
  writtenFiles: { path: string; content: Word }[];
  parent: Index | null;
  place: { tag: "local" } | { tag: "remote" | "container"; val: string };
  source: string;
}

/** Text that may run commands which are not listed. */
export interface Gap {
  kind: "syntax" | "limit" | "unknown-code";
  detail: string;
  source: string;
  parent: Index | null;
  fedBy: Index[];
}

/** Everything that a text could run. */
export interface Analysis {
  commands: Command[];
  gaps: Gap[];
}

/** The analysis of other shell text, run in the absolute directory `cwd`. */
export function analyseText(text: string, cwd: string): Analysis {
  return host.analyseText(text, cwd);
}
