// The host's functions, as QuickJS sees them. Their meaning is in wit/. One that fails throws.

declare module "tenter:plugin/event@0.1.0" {
  export function session(): import("./call.ts").Session;
  export function input(): string;
  export function command(): string | null;
  export function paths(): import("./call.ts").Path[];
  export function written(): string[];
  export function url(): string | null;
  export function text(): string;
}

declare module "tenter:plugin/shell@0.1.0" {
  export function analyse(): import("./shell.ts").Analysis;
  export function analyseText(text: string, cwd: string): import("./shell.ts").Analysis;
}

declare module "tenter:plugin/host@0.1.0" {
  export function settings(): string;
  export function ruleEnabled(rule: string): boolean;
  export function addContext(text: string): void;
  export function log(line: string): void;
  export function ownFolders(): string[];
}

declare module "tenter:plugin/state@0.1.0" {
  type Value = string | null;
  export function get(scope: string, key: string): Value;
  export function set(scope: string, key: string, value: Value): void;
  export function swap(scope: string, key: string, expected: Value, value: Value): boolean;
}

declare module "tenter:plugin/programs@0.1.0" {
  export function run(args: readonly string[], input: string): import("./host.ts").Exit;
}

declare module "tenter:plugin/http@0.1.0" {
  type Message = { headers: { name: string; value: string }[]; body: Uint8Array };
  export function send(request: Message & { method: string; url: string }): Message & { status: number };
}

declare module "wasi:cli/environment@0.2.0" {
  export function getEnvironment(): [string, string][];
}

declare module "wasi:random/insecure@0.2.0" {
  export function getInsecureRandomU64(): bigint;
}

declare module "wasi:filesystem/preopens@0.2.0" {
  export type Flags = Record<string, boolean>;
  export interface Descriptor extends Disposable {
    read(length: bigint, offset: bigint): [Uint8Array, boolean];
    write(bytes: Uint8Array, offset: bigint): bigint;
    readDirectory(): Disposable & { readDirectoryEntry(): { name: string } | null };
    createDirectoryAt(path: string): void;
    openAt(pathFlags: Flags, path: string, openFlags: Flags, access: Flags): Descriptor;
    unlinkFileAt(path: string): void;
  }
  export function getDirectories(): [[Descriptor, string]];
}

/** The author's main file. */
declare module "tenter-plugin" {
  const plugin: import("./plugin.ts").Plugin | undefined;
  export default plugin;
}

/** Writes lines for the plugin's author. */
declare var console: Record<"debug" | "log" | "info" | "warn" | "error", (...values: unknown[]) => void>;
