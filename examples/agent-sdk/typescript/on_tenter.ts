// All that these programs know of Tenter.

import type { Options } from "@anthropic-ai/claude-agent-sdk";

/** Runs the session on $TENTER. If $SCRIPT names a file, that plays the model. */
export function onTenter(options: Options): Options {
  const { TENTER = "tenter", SCRIPT } = process.env;
  return {
    ...options,
    pathToClaudeCodeExecutable: TENTER,
    extraArgs: { ...options.extraArgs, ...(SCRIPT ? { script: SCRIPT } : {}) },
  };
}
