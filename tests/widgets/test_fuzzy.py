import pytest

from widgets.fuzzy import Index

ABOUT = {
    "dora": "ask circe about the cart",
    "circe2": "",
    "circe": "find the rounding bug in src/cart/total.ts",
    ":cast": "list the agents",
}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("", list(ABOUT)),
        ("CIRCE", ["circe", "circe2", "dora"]),
        ("cast", [":cast"]),
        ("bug round", ["circe"]),
        ("rndng", ["circe"]),
        ("total.ts", ["circe"]),
        ("[^\\ (", []),
    ],
)
def test_names_rank_first_and_every_word_must_match(query, found):
    assert Index(ABOUT, lambda name: (name, ABOUT[name])).search(query) == found
