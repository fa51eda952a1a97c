"""What each of an election's pages shows, from its public document alone."""

from dataclasses import dataclass
from typing import Any
from zlib import crc32

import orjson

from app.elections.outlines import Outline, Outlines, outlines_of
from app.estimates.areas import Area, overall, precinct_areas, wanting_reports, ward_areas
from app.estimates.fit import FEWEST_REPORTS, FEWEST_WARDS
from app.web.dashboard.day_charts import curve_of, drift_of, hourly_of
from app.web.dashboard.headline import city_headline, ward_headline
from app.web.dashboard.measures import UNKNOWN, Measure, measures_of
from app.web.i18n import Language
from app.web.precision import shown, shown_with
from app.web.showing import Showing

# A place with one ward shows its precincts instead, if that keeps the page light.
MOST_PRECINCTS_LISTED = 400


@dataclass(frozen=True)
class Row:
    """An area in a table and on a map."""

    area: Area
    name: str  # Ward 5, or Division 7
    own_name: str  # if a precinct has one besides
    link: str  # to its ward's page
    counts: list[tuple[int | None, str, str]]  # an estimate, its text and its interval's
    texts: list[str]  # by measure
    shades: list[str]
    outline: Outline | None


@dataclass(frozen=True)
class Layer:
    rows: list[Row]
    measures: list[Measure]
    counts: list[str]  # which of "so_far" and "at_close" the rows have
    final: bool  # whether the measures are for closing time rather than so far


def _layer(
    showing: Showing,
    areas: list[Area],
    names: list[tuple[str, str]],
    outlines: dict[str, Outline],
    language: Language,
) -> Layer:
    election, number = showing.election, language.number
    measures = measures_of(areas, election.setup, language)
    final = any(area.at_close for area in areas)
    if showing.document["phase"] == "closed" and final:
        counts = ["at_close"]
    else:
        counts = ["so_far"] * any(area.so_far for area in areas) + ["at_close"] * final
    links = {ward: language.url(f"/e/{election.slug}/wards/{ward}") for ward in election.wards}

    def count(area: Area, which: str) -> tuple[int | None, str, str]:
        interval = area.so_far if which == "so_far" else area.at_close
        if interval is None:
            return None, UNKNOWN, ""
        rounded = shown(interval)
        low, high = number(rounded["low"]), number(rounded["high"])
        return interval["estimate"], number(rounded["estimate"]), f"{low}–{high}"

    rows = [
        Row(
            area,
            *name,
            links[area.ward],
            [count(area, which) for which in counts],
            [measure.text(index) for measure in measures],
            [measure.shade(index) for measure in measures],
            outlines.get(area.id),
        )
        for index, (area, name) in enumerate(zip(areas, names, strict=True))
    ]
    return Layer(rows, measures, counts, final)


def _precinct_layer(
    showing: Showing, ward: str, outlines: Outlines | None, language: Language
) -> Layer:
    election, setup = showing.election, showing.election.setup
    areas = precinct_areas(election, showing.document, ward)
    names = []
    for area in areas:
        name = election.precincts[election.precinct_index[area.id]].name
        short = language.place(setup.precinct_label, election.directory.short_name(area.id))
        names.append((short, "" if name == area.id else name))
    return _layer(showing, areas, names, outlines.precincts if outlines else {}, language)


def city_view(showing: Showing, language: Language) -> dict[str, Any]:
    election, document = showing.election, showing.document
    total, returned = document["total"], document["mail"]["returned"]
    wards, outlines = ward_areas(election, showing.document), outlines_of(election)
    by_precinct = len(wards) == 1 and len(election.precincts) <= MOST_PRECINCTS_LISTED
    if by_precinct:
        layer = _precinct_layer(showing, "", outlines, language)
    else:
        names = [(language.ward(ward, election.setup), "") for ward in election.wards]
        layer = _layer(showing, wards, names, outlines.wards if outlines else {}, language)
    return {
        "headline": city_headline(showing, language),
        "in_all": total and returned and shown_with(total["so_far"], returned),
        "batch": batch_of(showing),
        "curve": curve_of(showing),
        "hourly": hourly_of(showing),
        "drift": drift_of(showing),
        "layer": layer,
        "by_precinct": by_precinct,
        "outlines": outlines,
        "wanted": wanting_reports(wards) if len(wards) > 1 else [],
        "with_mail": any(ward.known.mail_expected for ward in wards),
        "fewest_reports": FEWEST_REPORTS,
        "fewest_wards": min(FEWEST_WARDS, len(wards)),
    }


def batch_of(showing: Showing) -> str:
    """Changes whenever the map of precincts does, which is far less often than the estimate."""
    document = showing.document
    parts = showing.listing.version, document["phase"], document["precincts_as_of"]
    return f"{crc32(orjson.dumps([parts, document['precincts']])):x}"


def precinct_map_view(showing: Showing, language: Language) -> dict[str, Any]:
    outlines = outlines_of(showing.election)
    layer = _precinct_layer(showing, "", outlines, language)
    with_mail = any(row.area.known.mail_expected for row in layer.rows)
    return {"layer": layer, "outlines": outlines, "with_mail": with_mail}


def ward_view(showing: Showing, ward: str, language: Language) -> dict[str, Any]:
    election, position = showing.election, showing.election.wards.index(ward)
    wards = ward_areas(election, showing.document)
    outlines = outlines_of(election, ward=ward)
    return {
        "headline": ward_headline(showing, wards[position], language),
        "ward": wards[position],
        "overall": overall(wards),
        "layer": _precinct_layer(showing, ward, outlines, language),
        "outlines": outlines,
        "city_outlines": outlines_of(election),
        "with_mail": bool(wards[position].known.mail_expected),
        "before": election.wards[position - 1] if position else None,
        "after": election.wards[position + 1] if position + 1 < len(wards) else None,
    }
