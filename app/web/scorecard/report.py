"""The backtest report: several days' scorecards in one file that needs no server."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from app.estimates.backtest import means
from app.estimates.scorecard.review import DRAWS, Review, mean_growth
from app.estimates.scorecard.surprises import Surprises
from app.estimates.scorecard.wording import score_rows
from app.web.pages import render
from app.web.scorecard.drawings import growth_drawing
from app.web.scorecard.sheet import Sheet


def render_report(reviews: Sequence[Review]) -> str:
    return render(
        "scorecard/report.html",
        days=[(review, Sheet(review.card)) for review in reviews],
        means=means([review.scores for review in reviews]),
        growth=mean_growth(reviews),
        missed=_pooled(review.card.missed for review in reviews),
        upsets=_pooled(
            {0: review.card.upsets[closes]}
            for review in reviews
            if (closes := review.card.election.setup.closes) in review.card.upsets
        ).get(0),
        draws=DRAWS,
        score_rows=score_rows,
        growth_drawing=growth_drawing,
    )


def _pooled(days: Iterable[dict[int, Surprises]]) -> dict[int, Surprises]:
    together = defaultdict(list)
    for day in days:
        for key, surprises in day.items():
            together[key].append(surprises)
    return {key: Surprises.pooled(surprises) for key, surprises in together.items()}
