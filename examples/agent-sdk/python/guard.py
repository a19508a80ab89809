"""A guard callback beside the WebAssembly guard in $GUARD. Each call must pass both."""

import asyncio
import os

from claude_agent_sdk import (
    ClaudeAgentOptions,
    HookContext,
    HookInput,
    HookJSONOutput,
    HookMatcher,
    ToolResultBlock,
    UserMessage,
    query,
)
from on_tenter import on_tenter


async def freeze(event: HookInput, _id: str | None, _context: HookContext) -> HookJSONOutput:
    if event["hook_event_name"] == "PreToolUse" and "publish" in event["tool_input"]["command"]:
        return {
            "hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "deny",
                "permissionDecisionReason": "nothing is published on a Friday",
            }
        }
    return {}


async def main() -> None:
    options = ClaudeAgentOptions(
        allowed_tools=["Bash"],
        hooks={"PreToolUse": [HookMatcher(matcher="Bash", hooks=[freeze])]},
        extra_args={"plugins": os.environ["GUARD"]},
    )
    async for message in query(prompt="Build and publish", options=on_tenter(options)):
        for block in message.content if isinstance(message, UserMessage) else []:
            if isinstance(block, ToolResultBlock):
                print("failed:" if block.is_error else "ran:", block.content)


asyncio.run(main())
