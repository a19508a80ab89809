"""All that these programs know of Tenter."""

import os
from dataclasses import replace

from claude_agent_sdk import ClaudeAgentOptions


def on_tenter(options: ClaudeAgentOptions) -> ClaudeAgentOptions:
    """Runs the session on $TENTER. If $SCRIPT names a file, that plays the model."""
    script = {"script": os.environ["SCRIPT"]} if "SCRIPT" in os.environ else {}
    return replace(
        options,
        cli_path=os.environ.get("TENTER", "tenter"),
        extra_args={**options.extra_args, **script},
    )
