"""Textual's private API is used in one module, and still does what that module counts on."""

import ast
import inspect
from pathlib import Path

from textual.app import App
from textual.screen import Screen

ROOT = Path(__file__).parents[2]


def test_the_overridden_methods_keep_their_shape():
    assert list(inspect.signature(App._display).parameters) == ["self", "screen", "renderable"]
    assert list(inspect.signature(App._handle_exception).parameters) == ["self", "error"]
    assert callable(App._close_messages_no_wait)
    app = App()
    assert (app._driver, app._batch_count, app._running) == (None, 0, False)
    assert Screen()._compositor.visible_widgets == {}


def test_no_other_module_reaches_into_another_object():
    public = {"_replace", "_asdict"}  # Those of named tuples.
    for path in [*(ROOT / "canvas/app").glob("*.py"), *(ROOT / "widgets").glob("*.py")]:
        if path.name == "internals.py":
            continue
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                assert not (node.module or "").startswith("textual._"), path
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
                private = node.attr.startswith("_") and not node.attr.startswith("__")
                assert not private or node.attr in public, f"{path}:{node.lineno}"
