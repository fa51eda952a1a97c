from hypothesis import given
from hypothesis import strategies as st

from app.estimates.areas import Area, Known, overall, wanting_reports
from app.web.dashboard.measures import measures_of
from app.web.i18n import ENGLISH
from tests.places import small_election

PAST = "2022 general"
SETUP = small_election(compare_with=[PAST]).setup


def area(at_close, past=1_000, registered=2_000, mail=0, reports=1, width=100):
    known = Known(4, registered, None, mail or None, mail, {PAST: past} if past else {})
    interval = {"estimate": at_close, "low": at_close, "high": at_close + width}
    return Area("1", "1", known, interval, interval, reports)


def measures(*areas):
    return {one.key: one for one in measures_of(list(areas), SETUP, ENGLISH)}


def test_shares_and_changes_count_mail_ballots():
    by_key = measures(area(600, mail=500), area(900, past=None))
    texts = {key: [one.text(0), one.text(1)] for key, one in by_key.items()}
    assert texts == {
        "turnout": ["55%", "45%"],
        "past-0": ["+10%", "–"],
        "mail": ["25%", "–"],
        "reports": ["1", "1"],
    }
    assert by_key["past-0"].shade(1) == "none"


@given(st.lists(st.integers(0, 3_000), min_size=1, max_size=30))
def test_teal_is_up_and_ochre_down_and_no_legend_repeats_a_label(counts):
    by_key = measures(*map(area, counts))
    for index, count in enumerate(counts):
        assert by_key["past-0"].shade(index)[0] == ("t" if count >= 1_000 else "o")
    for measure in by_key.values():
        assert len(set(map(measure.format, measure.breaks))) == len(measure.palette) - 1


def test_the_overall_change_leaves_out_wards_with_no_past():
    assert overall([area(1_500), area(500, past=None)]) == (0.5, {PAST: 0.5})


def test_reports_are_wanted_where_they_are_few_and_the_interval_wide():
    wards = [area(1, reports=9), area(2, reports=0), area(3, width=900), area(4, reports=None)]
    assert wanting_reports(wards) == [wards[2], wards[1]]
