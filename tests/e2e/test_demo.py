import psutil

from tests.harness import gone
from tests.window import Window


def test_the_demo_reaches_the_dialog_by_itself_and_leaves_nothing(canvas):
    scratch = canvas.project("tmp")
    with Window(canvas, "demo", env={"TMPDIR": str(scratch)}) as window:
        window.wait_for("This is a script, not a model.")
        window.wait_for("Tab chooses", timeout=90)
        assert "dismissed iris" in window.text()
        started = psutil.Process(window.process.pid).children(recursive=True)
        started += [
            p for p in psutil.process_iter(["cwd"]) if str(scratch) in (p.info["cwd"] or "")
        ]
        window.press("tab", "tab", "tab", "enter")
        window.wait_for("That is the demo.")
        assert "in cents." in window.text()
        window.bar(":quit")
        assert window.wait_exit() == 0
    assert all(map(gone, started))
    assert list(scratch.iterdir()) == [] and list(canvas.data.iterdir()) == []
