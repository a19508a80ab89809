"""An agent whose only tool is a function of this program."""

import asyncio
from typing import Any

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, create_sdk_mcp_server, query, tool
from on_tenter import on_tenter

STOCK = {"H-12": 42}


@tool("stock", "How many of a product there are", {"code": str})
async def stock(arguments: dict[str, Any]) -> dict[str, Any]:
    print("asked for", arguments["code"])
    return {"content": [{"type": "text", "text": str(STOCK.get(arguments["code"], 0))}]}


async def main() -> None:
    options = ClaudeAgentOptions(
        tools=[],
        mcp_servers={"inventory": create_sdk_mcp_server("inventory", tools=[stock])},
        allowed_tools=["mcp__inventory__stock"],
    )
    async for message in query(prompt="How many H-12 are there?", options=on_tenter(options)):
        if isinstance(message, ResultMessage):
            print(message.result)


asyncio.run(main())
