// A bounded key-value store of JSON values, private to the plugin. Nothing else outlives a call.

import * as host from "tenter:plugin/state@0.1.0";

/** Who sees a value: this session, or every session in this project. */
export type Scope = "session" | "project";

/** The value under `key`. */
export function get<T>(scope: Scope, key: string): T | undefined {
  return decode(host.get(scope, key));
}

/** Stores `value` under `key`. */
export function set(scope: Scope, key: string, value: unknown): void {
  host.set(scope, key, JSON.stringify(value) ?? null);
}

/** Deletes `key`. */
export function remove(scope: Scope, key: string): void {
  host.set(scope, key, null);
}

/** Replaces a value atomically, and returns the new one. `change` runs again if another call got there first. */
export function update<T>(scope: Scope, key: string, change: (old: T | undefined) => T): T {
  for (;;) {
    const old = host.get(scope, key);
    const value = change(decode(old));
    if (host.swap(scope, key, old, JSON.stringify(value) ?? null)) return value;
  }
}

function decode<T>(json: string | null): T | undefined {
  return json === null ? undefined : JSON.parse(json);
}
