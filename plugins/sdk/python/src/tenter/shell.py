"""What a shell command would do, as the host has worked it out. See `Call.shell`."""

# The generated module is the API, and its docstrings are the contract's comments.
from wit_world.imports.shell import *
