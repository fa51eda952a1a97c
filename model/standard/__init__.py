"""The `standard` estimator. A report says that precinct d had V voters by time t, and

    log V = trend(t) + effect_d(t) + noise.

Read in this order:

    history, spread, neighbours, roll, mail, prior   what is expected of each precinct
    reporting                                        what the pattern of reports adds to that
    day, typical_days                                what is expected of the city's curve
    noise, outliers                                  how far a report can be believed
    design, effects, loess, trend, city, scales, em  the fit
    posterior, shocks, bootstrap                     counts and their intervals
    checks, guidance                                 a verdict on each report, where to ask next
"""

from functools import partial

from model.fit import Fit, Refit, curve_hours
from model.inputs import Place, Reports
from model.standard.bootstrap import bootstrap
from model.standard.checks import check_others, check_reports
from model.standard.day import Typical, days_prior
from model.standard.em import fit_reports
from model.standard.guidance import ask_next
from model.standard.prior import precinct_prior
from model.standard.shocks import Shocks
from model.standard.typical_days import TYPICAL_DAYS


def prepare(place: Place, typical: Typical = TYPICAL_DAYS) -> Refit:
    prior = precinct_prior(place)
    days = days_prior(place, typical, prior.city_log_count, prior.city_log_sd)
    shocks = Shocks.draw(prior)

    def refit(reports: Reports, as_of: float) -> Fit:
        as_of = min(max(as_of, place.opens), place.closes)
        fitted = fit_reports(prior, days, reports)
        close = fitted.at(place.closes)
        now = fitted.at(as_of) if as_of < place.closes else close
        hours = curve_hours(place.opens, place.closes, as_of)
        so_far, at_close, curve = bootstrap(fitted, shocks, reports, now, close, hours, as_of)
        final = at_close.precincts.estimate
        return Fit(
            so_far=so_far,
            at_close=at_close,
            hours=hours,
            curve=curve,
            checks=check_reports(fitted, reports, close, final),
            ask_next=ask_next(fitted, reports, now),
            check_others=partial(check_others, fitted, close, final),
        )

    return refit
