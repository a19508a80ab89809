// What a hook is told. Each part is fetched from the host when it is asked for.

import * as event from "tenter:plugin/event@0.1.0";
import { analyse } from "tenter:plugin/shell@0.1.0";
import type { Analysis } from "./shell.ts";

/** What a tool does, whichever agent it belongs to. */
export type Kind = "shell" | "read" | "write" | "search" | "fetch" | "mcp" | "subagent" | "other";

/** Where an event happens. All paths are absolute. */
export interface Session {
  id: string;
  agent: string;
  subagent: string | null;
  project: string;
  cwd: string;
  home: string;
  temp: string;
}

/** A file that a call touches: as it is named, and with links resolved. */
export interface Path {
  named: string;
  resolved: string;
}

/** What a tool call gave. */
export interface Output {
  failed: boolean;
  readonly text: string;
}

/** A model's wish to end its turn. */
export interface Stop {
  /** How often it has been sent back since the user's prompt. */
  continuations: number;
  lastMessage: string;
}

/** A tool call. */
export class Call {
  #analysis?: Analysis;

  constructor(
    /** The agent's own name for the tool. */
    readonly name: string,
    readonly kind: Kind,
  ) {}

  /** The tool's input. */
  get input(): Record<string, unknown> {
    return JSON.parse(event.input());
  }

  /** The text of a shell call. */
  get command(): string | null {
    return event.command();
  }

  /** What a shell call would run. Empty for any other call. */
  get shell(): Analysis {
    this.#analysis ??= analyse();
    return this.#analysis;
  }

  /** What a read, write or search touches. For a shell call, the words that lead through a link. */
  get paths(): Path[] {
    return event.paths();
  }

  /** Each piece of text that a write would put into a file. */
  get written(): string[] {
    return event.written();
  }

  /** What a fetch would fetch. */
  get url(): string | null {
    return event.url();
  }
}
