// Supplies the globals that QuickJS lacks, or that a snapshot would spoil.

import { log } from "tenter:plugin/host@0.1.0";
import { getInsecureRandomU64 } from "wasi:random/insecure@0.2.0";

/** The file and line at which each line of the bundle was written, one to a line. The build sets it. */
declare const tenterOrigins: string;

function stackOf(error: Error): string {
  const origins = tenterOrigins.split("\n");
  const place = /[^\s(]+:(\d+):\d+/g;
  return (error.stack ?? "").replace(place, (bundled, line) => origins[line - 1] ?? bundled).trimEnd();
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

const print = (...values: unknown[]): void => log(values.map(show).join(" ").toWellFormed());
Object.assign(globalThis, { console: { debug: print, log: print, info: print, warn: print, error: print } });

// QuickJS seeds its own generator at build time, so every call would draw the same numbers.
Math.random = (): number => Number(getInsecureRandomU64() >> 11n) / 2 ** 53;
