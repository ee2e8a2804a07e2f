import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual.geometry import Region

from canvas.app.layout import LEAST_HEIGHT, LEAST_WIDTH, Arrangement, plan
from canvas.commands.table import LAYOUTS

LARGE = Region(0, 0, 200, 48)


def agents(count):
    return list(range(1, count + 1))


@given(
    st.sampled_from(LAYOUTS),
    st.integers(1, 40),
    st.integers(4, 400),
    st.integers(3, 120),
    st.data(),
)
def test_panels_and_roster_tile_the_area_and_the_focused_one_shows(
    name, count, width, height, data
):
    focus, guest = data.draw(st.integers(1, count)), data.draw(st.integers(1, count))
    area = Region(0, 0, width, height)
    made = plan(Arrangement(name, focus=focus, guest=guest), agents(count), area)
    regions = [*made.panels.values(), *filter(None, [made.roster])]
    assert focus in made.panels
    assert sum(region.area for region in regions) == area.area
    assert all(area.contains_region(region) for region in regions)
    assert not any(a.overlaps(b) for i, a in enumerate(regions) for b in regions[:i])
    for region in made.panels.values():
        assert region.width >= min(LEAST_WIDTH, width)
        assert region.height >= min(LEAST_HEIGHT, height)


@pytest.mark.parametrize("name", ["grid", "main"])
def test_nine_panels_fit_in_200_by_50(name):
    made = plan(Arrangement(name), agents(9), LARGE)
    assert len(made.panels) == 9
    assert not made.roster


def test_main_gives_the_first_panel_the_most_room():
    lead, *others = plan(Arrangement("main"), agents(4), LARGE).panels.values()
    assert lead.height == LARGE.height
    assert all(other.x == lead.right and other.width < lead.width for other in others)


def test_a_dragged_border_lands_where_it_is_dropped_but_leaves_both_panels_usable():
    arrangement = Arrangement("columns")
    (divider,) = plan(arrangement, agents(2), LARGE).dividers
    for cells, widths in ((17, [117, 83]), (-500, [LEAST_WIDTH, 200 - LEAST_WIDTH])):
        arrangement.shares[divider.key] = divider.moved(cells)
        assert [r.width for r in plan(arrangement, agents(2), LARGE).panels.values()] == widths


def test_an_agent_called_from_the_roster_stays_when_the_focus_moves_on():
    assert 20 in plan(Arrangement(focus=1, guest=20), agents(20), LARGE).panels
