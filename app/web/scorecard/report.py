"""The backtest report: several days' scorecards in one file that needs no server."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from app.elections.setup import clock_time
from app.estimates.backtest import means
from app.estimates.scorecard.card import Scorecard
from app.estimates.scorecard.review import DRAWS, Review, enough_reports, mean_growth
from app.estimates.scorecard.surprises import Surprises
from app.estimates.scorecard.wording import score_rows
from app.web.pages import render
from app.web.scorecard.drawings import growth_drawing
from app.web.scorecard.sheet import Sheet

Key = TypeVar("Key", int, str)


def render_report(reviews: Sequence[Review]) -> str:
    return render(
        "scorecard/report.html",
        days=[(review, Sheet(review.card)) for review in reviews],
        means=means([review.scores for review in reviews]),
        growth=mean_growth(reviews),
        missed=_pooled(review.card.missed for review in reviews),
        upsets=_pooled(_upsets_by_time(review.card) for review in reviews),
        draws=DRAWS,
        enough_reports=enough_reports,
        score_rows=score_rows,
        growth_drawing=growth_drawing,
    )


def _upsets_by_time(card: Scorecard) -> dict[str, Surprises]:
    closes = card.election.setup.closes
    return {
        "Closing" if minute == closes else clock_time(minute): calls.surprises
        for minute, calls in card.calls.items()
    }


def _pooled(days: Iterable[dict[Key, Surprises]]) -> dict[Key, Surprises]:
    together = defaultdict(list)
    for day in days:
        for key, surprises in day.items():
            together[key].append(surprises)
    return {key: Surprises.pooled(surprises) for key, surprises in sorted(together.items())}
