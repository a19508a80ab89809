"""Rewrites `pip install NAME` to ask for the version in the project's constraints.txt."""

from pathlib import Path
from shlex import quote

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tenter import Call, Kind, Plugin, Verdict, rewrite, session

plugin = Plugin(
    "pin-installs",
    rules={"pin": "An install of a pinned package, without its version"},
    wants={"read": ["{project}/constraints.txt"], "verdicts": ["rewrite-input"]},
)


def pins() -> dict[str, Requirement]:
    file = Path(session().project, "constraints.txt")
    lines = file.read_text("utf-8-sig").splitlines() if file.exists() else []
    found = [Requirement(line.partition("#")[0]) for line in lines if line[:1].isalnum()]
    return {canonicalize_name(pin.name): pin for pin in found}


@plugin.pre_tool_use(Kind.SHELL)
def judge(call: Call) -> Verdict | None:
    match (call.command or "").split(" "):
        case ["pip", "install", name] if pin := pins().get(canonicalize_name(name)):
            command = f"pip install {quote(str(pin))}"
            return rewrite("pin", "Pinned by the project.", call.input | {"command": command})
    return None
