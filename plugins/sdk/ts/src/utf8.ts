// QuickJS has no TextEncoder. Its URI functions are the only native route to UTF-8.

/** Below the limit on the number of a call's arguments. */
const CHUNK = 16_384;

/** The bytes of a text. */
export function encode(text: string): Uint8Array {
  const binary = unescape(encodeURIComponent(text.toWellFormed()));
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

/** The text in these bytes, without a byte order mark. */
export function decode(bytes: Uint8Array): string {
  let binary = "";
  for (let start = 0; start < bytes.length; start += CHUNK) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + CHUNK));
  }
  try {
    return decodeURIComponent(escape(binary)).replace(/^\uFEFF/, "");
  } catch {
    throw new TypeError("the text is not UTF-8");
  }
}
