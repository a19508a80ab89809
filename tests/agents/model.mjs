// A scripted model on loopback, which speaks Anthropic's, OpenAI's and Google's streaming APIs.
//
// A turn is a string to say, or `{ name, input }` to call a tool. Once the script is over it says "done".

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

function* anthropic(turn, id) {
  const says = typeof turn === "string";
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
  const block = says ? { type: "text", text: "" } : { type: "tool_use", id: `toolu_${id}`, name: turn.name, input: {} };
  const delta = says
    ? { type: "text_delta", text: turn }
    : { type: "input_json_delta", partial_json: JSON.stringify(turn.input) };
  yield { type: "message_start", message };
  yield { type: "content_block_start", index: 0, content_block: block };
  yield { type: "content_block_delta", index: 0, delta };
  yield { type: "content_block_stop", index: 0 };
  yield { type: "message_delta", delta: { stop_reason: says ? "end_turn" : "tool_use" }, usage };
  yield { type: "message_stop" };
}

function* openai(turn, id) {
  const item =
    typeof turn === "string"
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: turn }] }
      : {
          ...turn,
          input: undefined,
          type: "function_call",
          call_id: `call_${id}`,
          arguments: JSON.stringify(turn.input),
        };
  yield { type: "response.output_item.done", item };
  yield { type: "response.completed", response: { id: `resp_${id}` } };
}

function* google(turn) {
  const part = typeof turn === "string" ? { text: turn } : { functionCall: { name: turn.name, args: turn.input } };
  yield { candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] };
}

const APIS = [
  [/^\/v1\/messages(\?|$)/, anthropic],
  [/^\/v1\/responses$/, openai],
  [/:streamGenerateContent/, google],
];

/** Starts the model for as long as `machine` lasts. `requests` holds each body that it is sent. */
export async function startModel(machine, turns) {
  const script = [...turns];
  const requests = [];
  const server = createServer(async (request, response) => {
    const [, events] = APIS.find(([path]) => path.test(request.url)) ?? [];
    if (!events || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    const id = requests.push(body);
    // A request with no tools is an agent's aside, such as for a title.
    const turn = (body.tools?.length && script.shift()) || "done";
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events(turn, id)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  machine.stops.push(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
