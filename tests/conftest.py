import pytest
from hypothesis import settings

from tests.harness import Canvas

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def canvas(tmp_path):
    instance = Canvas(tmp_path)
    yield instance
    instance.close()
