import signal

import pytest
from hypothesis import settings

from tests.harness import Canvas

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A run that a script put in the background ignores Ctrl+C, and its children would too.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def canvas(tmp_path):
    instance = Canvas(tmp_path)
    yield instance
    instance.close()
