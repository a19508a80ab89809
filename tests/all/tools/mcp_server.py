"""An MCP server over stdio, with tools that answer, hang and die."""

import json
import os
import sys

for line in sys.stdin:
    request = json.loads(line)
    method, params = request.get("method"), request.get("params", {})
    if method == "initialize":
        info = {"name": "test", "version": "1"}
        result = {
            "protocolVersion": params["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": info,
        }
    elif method == "tools/list":
        result = {
            "tools": [
                {"name": name, "inputSchema": {"type": "object"}} for name in ("env", "hang", "die")
            ]
        }
    elif method == "tools/call" and params["name"] == "env":
        result = {
            "content": [
                {"type": "text", "text": os.environ.get(params["arguments"]["name"], "unset")}
            ]
        }
    elif method == "tools/call" and params["name"] == "die":
        sys.exit(1)
    else:
        continue
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
