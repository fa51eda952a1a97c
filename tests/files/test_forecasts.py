import pytest

from app.errors import InputError
from app.files.forecasts import Layout, read_forecasts

CANDIDATES = """race,party,probability,outcome
01,D,0.3,0
01,D,0.3,1
01,R,0.4,0
02,D,0.2,1
02,R,0.8,0
03,D,0.9,
03,R,0.1,
"""


def read(text, **layout):
    forecasts = read_forecasts(text.encode(), "f.csv", Layout(**layout))
    return forecasts.probability.round(9).tolist(), forecasts.outcome.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "probability,outcome\n0.005,0\n0.7,1\n1,1\n",
        "Our forecasts\n\nProbability;Outcome\n0,005;No\n\n0,7;YES\n1;Won\n",
        "probability,outcome\n0.5%,FALSE\n70%,TRUE\n100%,true\n",
        "probability,outcome\n0.5,0.0\n7.0E+01,1.0\n100,1.0\n",
        "Probability (%),outcome\n0.5,0\n70,1\n100,1\n55,\n",
    ],
)
def test_forecasts_are_read_however_they_are_written(text):
    assert read(text) == ([0.005, 0.7, 1], [False, True, True])


def test_filtered_rows_still_show_that_a_column_is_in_percent():
    text = "kind,probability,outcome\nsafe,0.5,0\nclose,45,1\nclose,55,0\nodd,soon,maybe\n"
    assert read(text, where=["Kind=SAFE"]) == ([0.005], [False])
    assert read(text, where=["kind!=odd", "kind!=safe"]) == ([0.45, 0.55], [True, False])


def test_candidates_on_one_side_are_added_together_and_a_race_counts_once():
    assert read(CANDIDATES, race=["race"], side="party") == ([0.6, 0.8], [True, False])
    assert read(CANDIDATES, race=["race"]) == ([0.4, 0.8], [False, False])
    wide = "a,b,a won,b won\n0.3,0.3,0,1\n0.2,,0,\n"
    columns = {"probability": ["a", "b"], "outcome": ["a won", "b won"]}
    assert read(wide, **columns) == ([0.6, 0.2], [True, False])


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        ("probability,outcome\n0.2,0\n0.3,0\n45,1\n", {}, "row 4: probability: 45 is more than"),
        ("probability,outcome\n-0.2,0\n", {}, "row 2: probability"),
        ("probability,outcome\n0.2,2\n", {}, "row 2: outcome: '2' is not an outcome"),
        ("probability,outcome\n,1\n", {}, "row 2: has an outcome but no probability"),
        ("probability,outcome\n0.2,\n", {}, "no forecast with an outcome"),
        ("chance,outcome\n0.2,1\n", {}, "'chance', 'outcome'. Choose .* --probability"),
        (CANDIDATES, {"where": ["party=G"]}, "leaves no row. party: D, R"),
        (CANDIDATES, {"where": ["party"]}, "not COLUMN=VALUE"),
        (CANDIDATES, {"side": "party"}, "needs --race"),
        (CANDIDATES, {"race": ["party"]}, "row 7: this race has more than one winner"),
    ],
)
def test_a_refusal_names_its_cause(text, layout, message):
    with pytest.raises(InputError, match=message):
        read(text, **layout)
