"""Resumes a session and forks it. It lives in a store, so each step could be on another machine."""

import asyncio

from claude_agent_sdk import (
    ClaudeAgentOptions,
    InMemorySessionStore,
    ResultMessage,
    get_session_messages_from_store,
    query,
)
from on_tenter import on_tenter

store = InMemorySessionStore()


async def say(prompt: str, resume: str | None = None, fork: bool = False) -> str:
    """Runs one turn in a process of its own, and returns the session's id."""
    options = ClaudeAgentOptions(session_store=store, resume=resume, fork_session=fork)
    messages = [message async for message in query(prompt=prompt, options=on_tenter(options))]
    return next(message.session_id for message in messages if isinstance(message, ResultMessage))


async def main() -> None:
    original = await say("The frame is oak")
    await say("The hooks are brass", resume=original)
    fork = await say("What if they were steel?", resume=original, fork=True)
    for name, session in (("original", original), ("fork", fork)):
        messages = await get_session_messages_from_store(store, session)
        print(f"the {name} has {len(messages)} messages")


asyncio.run(main())
