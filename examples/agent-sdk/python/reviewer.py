"""A reviewer that can read the project, and change nothing."""

import asyncio

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query
from on_tenter import on_tenter


async def main() -> None:
    options = ClaudeAgentOptions(
        allowed_tools=["Read", "Glob", "Grep"], permission_mode="dontAsk", max_budget_usd=1.0
    )
    async for message in query(prompt="Review ratio.txt", options=on_tenter(options)):
        if isinstance(message, ResultMessage):
            print(message.result)
            for denial in message.permission_denials or []:
                print("denied:", denial["tool_name"])


asyncio.run(main())
