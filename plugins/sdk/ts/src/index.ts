// Write a Tenter plugin in TypeScript or JavaScript. It runs in QuickJS: there is no Node or web API.

export type { Call, Kind, Output, Path, Session, Stop } from "./call.ts";
export * as files from "./files.ts";
export * from "./host.ts";
export * as http from "./http.ts";
export { definePlugin, type Matcher, type Plugin, type Tool, type Wants } from "./plugin.ts";
export * as shell from "./shell.ts";
export * as state from "./state.ts";
export * from "./verdict.ts";
