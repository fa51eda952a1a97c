"""Whatever is typed, it is read or refused: never a crash."""

from hypothesis import given, settings
from hypothesis import strategies as st

from app.estimates.expected import expected_counts
from app.reports.doubts import doubt_about
from app.reports.judge import LARGEST_NUMBER, QUEUE_MINUTES, Refusal, judge
from app.reports.report import Typed

PIECES = (
    *"0123456789:.,-/#' \t\n\0hapm",
    *(
        "12",
        "00",
        "24",
        "ward",
        "div",
        "th",
        "no.",
        "pm",
        "1e9",
        "９",
        "²",
        "½",
        "٣",
        "௧",
        "点",
        "下午",
    ),
)
FIELD = st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text(max_size=120)
SMALL = st.integers(1, 8).map(str)
TYPED = st.builds(
    Typed, SMALL | FIELD, SMALL | FIELD, st.just("") | FIELD, SMALL | FIELD, st.just("")
) | st.builds(Typed, FIELD, FIELD, FIELD, FIELD, FIELD)


@given(typed=TYPED, sent=st.none() | st.integers(-60, 3000))
@settings(max_examples=500)
def test_a_report_is_possible_or_refused_by_field(town, typed, sent):
    election, setup = town.election, town.election.setup
    try:
        report = judge(election, typed, None if sent is None else setup.moment(sent))
    except Refusal as refusal:
        assert set(refusal.problems) <= set(Typed.__slots__)
        assert all(map(str, refusal.problems.values()))
        return
    assert report.precinct in election.precinct_index
    assert setup.opens <= report.minute <= setup.closes + QUEUE_MINUTES
    assert setup.moment(report.minute) <= report.arrived_at
    assert 1 <= report.number <= LARGEST_NUMBER
    doubt = doubt_about(election, report, expected_counts(election, None))
    assert doubt is None or str(doubt.question)
