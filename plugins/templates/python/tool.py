"""Gives the model a `count_words` tool."""

from tenter import Plugin

plugin = Plugin("word-count")


@plugin.tool(read_only=True)
def count_words(text: str) -> str:
    """Counts the words in a text."""
    return f"{len(text.split())} words"
