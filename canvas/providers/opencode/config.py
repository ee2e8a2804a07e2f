"""Adds Canvas's plugins to one launch, on top of what the person's own variables configure."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from canvas.base.errors import CanvasError

CONFIG = "OPENCODE_CONFIG_CONTENT"
TUI_CONFIG = "OPENCODE_TUI_CONFIG"

_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[\]}])")


def plugin_variables(own: Mapping[str, str], folder: Path, socket: Path) -> dict[str, str]:
    """The two variables that load the plugins. A file that one needs goes beside the socket."""
    config = _parse(own.get(CONFIG, ""), CONFIG)
    tui_config = _read_tui_config(folder / own[TUI_CONFIG]) if own.get(TUI_CONFIG) else {}
    tui_file = socket.with_name("tui.json")
    tui_file.write_text(_with_plugin(tui_config, "tui.js", socket), encoding="utf-8")
    return {CONFIG: _with_plugin(config, "server.js", socket), TUI_CONFIG: str(tui_file)}


def _with_plugin(config: dict[str, Any], name: str, socket: Path) -> str:
    plugin = [Path(__file__).with_name(name).as_uri(), {"socket": str(socket)}]
    return json.dumps(config | {"plugin": [*config.get("plugin", []), plugin]}, ensure_ascii=False)


def _read_tui_config(file: Path) -> dict[str, Any]:
    if not file.is_file():
        return {}
    config = _parse(file.read_text(encoding="utf-8"), str(file))

    def anchored(plugin: Any) -> Any:
        if isinstance(plugin, list):
            return [anchored(plugin[0]), *plugin[1:]]
        return str(file.parent / plugin) if plugin.startswith(".") else plugin

    return config | {"plugin": [anchored(plugin) for plugin in config.get("plugin", [])]}


def _parse(text: str, source: str) -> dict[str, Any]:
    """opencode's JSON may have comments and trailing commas."""
    try:
        config = json.loads(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)).strip() or "{}")
    except ValueError as error:
        raise CanvasError(f"{source} is not valid JSON: {error}") from None
    if not isinstance(config, dict) or not isinstance(config.get("plugin", []), list):
        raise CanvasError(f"{source} must be a JSON object, and its `plugin` a list")
    return config
