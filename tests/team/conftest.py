import pytest

from tests.team.rig import Rig


@pytest.fixture
def rig():
    return Rig()


@pytest.fixture
def lead(rig):
    """A rig whose agent `lead` is in a turn that the person started."""
    rig.spawn("lead")
    rig.prompt("lead")
    return rig
