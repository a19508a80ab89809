"""The `no-sudo` guard as a hook script. It only splits the command at spaces."""

import json
import sys

command: str = json.load(sys.stdin)["tool_input"].get("command", "")
if "sudo" in command.split():
    print("sudo is not allowed here. Do without it.", file=sys.stderr)
    sys.exit(2)
