"""Fixtures for tests of the real agent CLIs. Mark such tests `agents`.

`cli` runs a test once for each CLI; `use("claude")` sets up one by name.
"""

import os

import pytest

from tests.agents import clis
from tests.agents.install import BIN
from tests.agents.model import Model
from tests.agents.person import Person
from tests.agents.run import ISOLATED


@pytest.fixture
def model():
    scripted = Model().start()
    yield scripted
    scripted.close()


@pytest.fixture
def use(canvas, model, tmp_path_factory):
    if ISOLATED not in os.environ:
        pytest.skip("the real agent CLIs run only through `make test-agents`")
    runtime = tmp_path_factory.mktemp("run")
    canvas.env |= {
        "PATH": f"{BIN}:{canvas.env['PATH']}",
        "TMPDIR": str(runtime),
        "XDG_RUNTIME_DIR": str(runtime),
    }
    return lambda name: clis.configured(name, canvas, model)


@pytest.fixture(params=clis.NAMES)
def cli(request, use):
    return use(request.param)


@pytest.fixture
def person(canvas, monkeypatch):
    monkeypatch.setenv("CANVAS_HOME", str(canvas.data))
    window = Person(canvas)
    yield window
    window.close()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A failure comes with the screens, the model's requests and the hub's log."""
    report = yield
    fixtures = getattr(item, "funcargs", {})
    if report.failed and call.when == "call" and "person" in fixtures:
        canvas, person = fixtures["canvas"], fixtures["person"]
        for name, agent in list(person.agents.items()):
            shown = canvas.run("read", name, "--screen", cwd=agent.folder, check=False).stdout
            rows = "\n".join(filter(str.strip, shown.splitlines()))
            report.sections.append((name, f"{person.states[name]} {agent.note}\n{rows}"))
        if "model" in fixtures:
            report.sections.append(
                ("model", "\n".join(map(repr, fixtures["model"].requests[-12:])))
            )
        if (log := canvas.data / "hub.log").exists():
            report.sections.append(("hub.log", log.read_text()[-4000:]))
    return report
