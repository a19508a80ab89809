// Reads and writes granted files. A relative path is in the project.

import { session } from "tenter:plugin/event@0.1.0";
import { type Descriptor, type Flags, getDirectories } from "wasi:filesystem/preopens@0.2.0";
import { decode, encode } from "./utf8.ts";

const CHUNK = 1 << 20;

/** Why a file could not be used. */
export class FileError extends Error {
  override name = "FileError";

  constructor(
    path: string,
    /** WASI's word for it, such as `no-entry` or `not-permitted`. */
    readonly code: string,
  ) {
    super(`${path}: ${code}`);
  }
}

/** A file's content. */
export function readBytes(path: string): Uint8Array {
  return withOpen(path, {}, { read: true }, (file) => {
    const content = new ArrayBuffer(0, { maxByteLength: 2 ** 31 - 1 });
    for (let isAtEnd = false; !isAtEnd; ) {
      const offset = content.byteLength;
      const [chunk, ended] = file.read(BigInt(CHUNK), BigInt(offset));
      content.resize(offset + chunk.length);
      new Uint8Array(content).set(chunk, offset);
      isAtEnd = ended;
    }
    return new Uint8Array(content.transferToFixedLength());
  });
}

/** A file's content, as UTF-8. */
export function readText(path: string): string {
  return decode(readBytes(path));
}

/** Creates or replaces a file. */
export function write(path: string, content: string | Uint8Array): void {
  const bytes = typeof content === "string" ? encode(content) : content;
  withOpen(path, { create: true, truncate: true }, { write: true }, (file) => {
    for (let offset = 0; offset < bytes.length; ) {
      offset += Number(file.write(bytes.slice(offset, offset + CHUNK), BigInt(offset)));
    }
  });
}

/** The names in a folder, sorted. */
export function list(path: string): string[] {
  return withOpen(path, { directory: true }, { read: true }, (folder) => {
    using entries = folder.readDirectory();
    const names: string[] = [];
    for (let entry = entries.readDirectoryEntry(); entry; entry = entries.readDirectoryEntry()) {
      names.push(entry.name);
    }
    return names.sort();
  });
}

/** Creates a folder, inside one that exists. */
export function createFolder(path: string): void {
  fromRoot(path, (root, name) => root.createDirectoryAt(name));
}

/** Deletes a file. */
export function remove(path: string): void {
  fromRoot(path, (root, name) => root.unlinkFileAt(name));
}

function withOpen<T>(path: string, how: Flags, access: Flags, use: (file: Descriptor) => T): T {
  return fromRoot(path, (root, name) => {
    using file = root.openAt({ symlinkFollow: true }, name, how, access);
    return use(file);
  });
}

function fromRoot<T>(path: string, use: (root: Descriptor, name: string) => T): T {
  const absolute = path.startsWith("/") ? path : `${session().project}/${path}`;
  try {
    using root = getDirectories()[0][0];
    return use(root, absolute.replace(/^\/+/, "") || ".");
  } catch (error) {
    throw error instanceof Error && "payload" in error ? new FileError(path, String(error.payload)) : error;
  }
}
