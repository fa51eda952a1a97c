"""Reading the time at which a row arrived, however a form or spreadsheet spelled it."""

import datetime as dt
import re
import unicodedata
from contextlib import suppress

from app.elections.setup import Setup

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"\s*(?:(?P<half>[ap])\.?\s?m\b\.?)?"
    r"\s*(?P<utc>z\b|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
)
_SERIAL = re.compile(r"\d{5}[.,]\d+")
_SPREADSHEET_EPOCH = dt.date(1899, 12, 30)


def read_timestamp(text: str, setup: Setup) -> dt.datetime | None:
    """The moment meant, local unless it states an offset, or None if it is not a date and time.

    Of the dates that 5/6/2019 could be, it is the one nearest the election.
    """
    try:
        moment = _moment(text, setup.date) if len(text) <= 60 else None
        if moment is None or not 1900 <= moment.year <= 2200:
            return None
    except ValueError:
        return None
    return moment.astimezone(setup.zone) if moment.tzinfo else moment.replace(tzinfo=setup.zone)


def _moment(text: str, near: dt.date) -> dt.datetime | None:
    if text[4:5] == "-" and ":" in text:
        with suppress(ValueError):
            return dt.datetime.fromisoformat(text)
    text = unicodedata.normalize("NFKC", text).casefold()
    if _SERIAL.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return dt.datetime.combine(_SPREADSHEET_EPOCH, dt.time()) + dt.timedelta(seconds=seconds)
    clock = _CLOCK.search(text)
    date = clock and _date(f"{text[: clock.start()]} {text[clock.end() :]}", near)
    if not clock or not date:
        return None
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    zone = None
    if clock["utc"] or clock["sign"]:
        offset = dt.timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
        zone = dt.timezone(-offset if clock["sign"] == "-" else offset)
    time = dt.time(hour, int(clock["minute"]), int(clock["second"] or 0))
    return dt.datetime.combine(date, time, zone)


def _date(text: str, near: dt.date) -> dt.date | None:
    parts = [int(digits) for digits in re.findall(r"\d+", text)]
    named = [word[:3] for word in re.findall(r"[a-z]+", text) if word[:3] in _MONTHS]
    if named and len(parts) == 2:
        month = _MONTHS.index(named[0]) + 1
        options = [(parts[1], month, parts[0]), (parts[0], month, parts[1])]
    elif len(parts) == 3:
        first, second, third = parts
        options = [(third, first, second), (third, second, first), (first, second, third)]
    else:
        return None
    dates = []
    for year, month, day in options:
        with suppress(ValueError, OverflowError):
            dates.append(dt.date(year + 2000 * (year < 100), month, day))
    return min(dates, key=lambda date: abs(date - near), default=None)
