// The official TypeScript client, on both transports and with both kinds of handshake.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { AGENTS, Machine, SECRET, TENTER } from "./machine.mjs";

const require = createRequire(`${AGENTS}/`);
const { Client, StreamableHTTPClientTransport } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const transports = {
  stdio: ({ env, project }) =>
    new StdioClientTransport({ command: TENTER, args: ["mcp"], env, cwd: project, stderr: "ignore" }),
  async http(machine) {
    const { url, token } = await machine.serve();
    const requestInit = { headers: { Authorization: `Bearer ${token}` } };
    return new StreamableHTTPClientTransport(new URL("/tenter/mcp", url), { requestInit });
  },
};

for (const [name, transport] of Object.entries(transports)) {
  for (const mode of ["legacy", { pin: "2026-07-28" }]) {
    test(`tools are listed, called and seen to change over ${name} (${mode.pin ?? mode})`, async (t) => {
      const machine = await Machine.create(t);
      await machine.addInventory();
      const changed = Promise.withResolvers();
      const onChanged = (error, tools) => (error ? changed.reject(error) : changed.resolve(tools));
      const options = { versionNegotiation: { mode }, listChanged: { tools: { onChanged } } };
      const client = new Client({ name: "test", version: "1" }, options);
      await client.connect(await transport(machine));
      machine.stops.push(() => client.close());

      const [tool] = (await client.listTools()).tools;
      assert.deepEqual(
        [tool.name, tool.inputSchema.required, tool.annotations.readOnlyHint],
        ["get_stock", ["sku"], true],
      );
      const stock = await client.callTool({ name: "get_stock", arguments: { sku: "A-1" } });
      assert.deepEqual(stock.content, [{ type: "text", text: "Anvil (A-1): 7 in stock" }]);
      assert.ok((await client.callTool({ name: "get_stock", arguments: {} })).isError);
      await assert.rejects(client.callTool({ name: "nothing" }), /no plugin offers/);

      machine.addPuppet({});
      assert.ok((await changed.promise).some((tool) => tool.name === "echo_000"));
      const echo = await client.callTool({ name: "echo_000", arguments: { text: SECRET } });
      assert.match(echo.content[0].text, /says/);
      assert.ok(!JSON.stringify(echo).includes(SECRET));
    });
  }
}
