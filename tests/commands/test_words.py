import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from canvas.commands.words import split_words


@settings(max_examples=500)
@given(st.text("ab \n\t'\"\\#$é\xa0", max_size=12))
def test_words_are_those_that_shlex_finds(line):
    try:
        expected = shlex.split(line)
    except ValueError:
        with pytest.raises(ValueError, match=r"quote|follows"):
            split_words(line)
    else:
        assert split_words(line) == expected
