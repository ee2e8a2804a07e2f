import json
import re
from pathlib import Path

import pytest

from canvas.base.errors import CanvasError
from canvas.hub.endpoint import MAX_CALL_BYTES, MAX_HOOK_BYTES
from canvas.hub.tools import PRIMER, TOOLS, to_operation
from canvas.protocol.operations import Reply, Report


def test_the_primer_and_every_schema_fit_in_6000_characters():
    listing = [
        {"name": f"mcp__canvas__{t.name}", "description": t.description, "inputSchema": t.schema}
        for t in TOOLS.values()
    ]
    assert len(f"You are {'n' * 64}. {PRIMER}{json.dumps(listing)}") <= 6000


def test_nulls_mean_not_given_and_a_number_may_come_as_text():
    assert to_operation("report", {"summary": "s", "status": None, "files": None}) == Report("s")
    arguments = {"conversation": "3", "topic": "fact", "text": "t"}
    assert to_operation("reply", arguments) == Reply(3, "fact", "t")


@pytest.mark.parametrize(
    ("tool", "arguments", "explanation"),
    [
        ("spawn", {}, "no tool spawn. The tools: bring_in, message"),
        ("bring_in", {"agents": [{"command": ["sh"]}]}, "`command`. Use: name, provider"),
        ("bring_in", {"agents": [{"env": {"A": "1"}}]}, "Unknown argument `env`"),
        ("bring_in", {"agents": [{"": 1}]}, "Unknown argument"),
        ("bring_in", {"agents": "ada"}, "Expected `array`, got `str`"),
        ("message", {"to": ["a"], "kind": "info", "text": "t", "wait": True}, "argument `wait`"),
        ("message", {"to": ["a"], "kind": "shout", "text": "t"}, "one of: command, info, request"),
        ("read_agent", {"name": "a", "screen": True}, "Unknown argument `screen`"),
        ("report", {}, "missing required field `summary`"),
    ],
)
def test_a_bad_call_says_what_to_correct(tool, arguments, explanation):
    with pytest.raises(CanvasError, match=explanation):
        to_operation(tool, arguments)


def signature(schema):
    def argument(name, kind):
        inner = kind.get("items", {})
        members = f"=[{{{signature(inner)}}}]" if "properties" in inner else ""
        return name + members + "?" * (name not in schema.get("required", ()))

    return ", ".join(argument(*entry) for entry in schema["properties"].items())


def test_the_manual_lists_each_tool_as_it_is():
    page = (Path(__file__).parents[2] / "docs/tools.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `(\w+\(.*?\))` \|", page, re.MULTILINE)
    assert listed == [f"{tool.name}({signature(tool.schema)})" for tool in TOOLS.values()]
    for tool in TOOLS.values():
        for argument in tool.schema["properties"].values():
            assert all(f"`{value}`" in page for value in argument.get("enum", ()))
    assert f"over {MAX_CALL_BYTES >> 20} MB, or over {MAX_HOOK_BYTES >> 20} MB" in page
