# shellcheck shell=bash
cp "$REPO"/tests/all/tools/mcp_server.py stock.py
