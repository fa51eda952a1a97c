"""The `standard` estimator. A report says that precinct d had V voters by time t, and

    log V = trend(t) + effect_d(t) + noise.

Read in this order:

    history, mail, neighbours, prior   what is expected of each precinct
    day                                what is expected of the city's curve
    noise, outliers                    how far a report can be believed
    effects, loess, trend, em          the fit
    bootstrap, checks, guidance        intervals, a verdict on each report, where to ask next
"""

from model.fit import Fit, Refit, curve_hours
from model.inputs import PastDay, Place, Reports
from model.standard.bootstrap import bootstrap
from model.standard.checks import check_reports
from model.standard.day import days_prior
from model.standard.em import fit_reports
from model.standard.guidance import ask_next
from model.standard.prior import precinct_prior
from model.standard.reporting import given_reporting
from model.standard.typical_days import TYPICAL_DAYS


def prepare(place: Place, typical: tuple[PastDay, ...] = TYPICAL_DAYS) -> Refit:
    prior = precinct_prior(place)
    days = days_prior(place, typical, prior.city_log_count, prior.city_log_sd)

    def refit(reports: Reports, as_of: float) -> Fit:
        as_of = min(max(as_of, place.opens), place.closes)
        fitted = fit_reports(given_reporting(prior, reports), days, reports)
        now, close = fitted.at(as_of), fitted.at(place.closes)
        hours = curve_hours(place.opens, place.closes, as_of)
        so_far, at_close, curve = bootstrap(fitted, reports, now, close, hours)
        checks = check_reports(fitted, reports, close, at_close.precincts.estimate)
        return Fit(so_far, at_close, hours, curve, checks, ask_next(fitted, reports, now))

    return refit
