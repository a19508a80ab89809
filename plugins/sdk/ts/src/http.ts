// Sends HTTP requests to granted hosts. The host adds credentials and follows no redirects.

import * as host from "tenter:plugin/http@0.1.0";
import { decode, encode } from "./utf8.ts";

/** What a request has besides its URL. The default is a GET. */
export interface Request {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
}

/** A response of any status. */
export interface Response {
  status: number;
  headers: { name: string; value: string }[];
  body: Uint8Array;
  text(): string;
}

/** Makes one exchange, or throws why there was no response. */
export function send(url: string, { method = "GET", headers = {}, body = "" }: Request = {}): Response {
  const response = host.send({
    method,
    url,
    headers: Object.entries(headers).map(([name, value]) => ({ name, value })),
    body: typeof body === "string" ? encode(body) : body,
  });
  return { ...response, text: () => decode(response.body) };
}
