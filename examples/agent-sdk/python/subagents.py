"""Two subagents in the background. One that goes past its allowance of calls is stopped."""

import asyncio

from claude_agent_sdk import (
    AgentDefinition,
    ClaudeAgentOptions,
    ClaudeSDKClient,
    TaskNotificationMessage,
    TaskProgressMessage,
    TaskStartedMessage,
)
from on_tenter import on_tenter

ALLOWANCE = 1


async def main() -> None:
    reader = AgentDefinition(description="Reads files", prompt="Be brief.", tools=["Read", "Grep"])
    options = ClaudeAgentOptions(agents={"reader": reader}, allowed_tools=["Agent"])
    jobs: dict[str, str] = {}
    ended = 0
    async with ClaudeSDKClient(on_tenter(options)) as client:
        await client.query("Have one reader skim the project, and another study it")
        async for message in client.receive_messages():
            if isinstance(message, TaskStartedMessage):
                jobs[message.task_id] = message.description
            elif isinstance(message, TaskProgressMessage):
                if message.usage["tool_uses"] > ALLOWANCE:
                    await client.stop_task(message.task_id)
            elif isinstance(message, TaskNotificationMessage):
                print(f"{jobs[message.task_id]}: {message.status}")
                ended += 1
                if ended == 2:
                    break


asyncio.run(main())
