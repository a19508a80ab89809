// Supplies the globals that QuickJS lacks, or that a snapshot would spoil.

import { log } from "tenter:plugin/host@0.1.0";
import { getInsecureRandomU64 } from "wasi:random/insecure@0.2.0";

/** The file and line at which each line of the bundle was written, one to a line. The build sets it. */
declare const tenterOrigins: string;

function stackOf(error: Error): string {
  const origins = tenterOrigins.split("\n");
  const place = /[^\s(]+:(\d+):\d+/g;
  const frames = (error.stack ?? "").replace(place, (bundled, line) => origins[line - 1] ?? bundled).split("\n");
  return frames.filter((frame) => frame && !frame.includes("tenter-sdk/exports.ts")).join("\n");
}

function show(value: unknown): string {
  if (value instanceof Error) return `${value}\n${stackOf(value)}`;
  try {
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  } catch {
    // It holds a cycle or a bigint, and a log line must not fail the hook.
    return Object.prototype.toString.call(value);
  }
}

// A module's top level runs during the build, when there is no host, so its lines wait for one.
const waiting: string[] = [];
let write: (line: string) => unknown = (line) => waiting.push(line);

const print = (...values: unknown[]): void => void write(values.map(show).join(" ").toWellFormed());
Object.assign(globalThis, { console: { debug: print, log: print, info: print, warn: print, error: print } });

/** Connects the globals to the host, at the start of a call. */
export function connectGlobals(): void {
  write = log;
  for (const line of waiting.splice(0)) log(line);
  // QuickJS seeds its own generator at build time, so every call would draw the same numbers.
  Math.random = (): number => Number(getInsecureRandomU64() >> 11n) / 2 ** 53;
}
