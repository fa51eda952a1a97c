"""Languages: one catalogue file each, with local formats for numbers, times and dates."""

import datetime as dt
import gettext
import io
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from urllib.parse import quote, urlencode

from babel import Locale, dates, lists, numbers
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from fastapi import Request

from app.elections.directory import ward_name
from app.elections.setup import Setup
from app.messages import Message
from app.web.words import ELECTION_KINDS, PLACE_WORDS

LOCALES = Path(__file__).with_name("locales")


@dataclass(frozen=True)
class Language:
    code: str  # a catalogue's file name, like "es" or "pt-BR"
    chosen: bool = False  # by ?lang= rather than by the browser, so links must carry it

    @cached_property
    def locale(self) -> Locale:
        return Locale.parse(self.code.replace("-", "_"))

    @cached_property
    def _catalogue(self) -> gettext.NullTranslations:
        return _read_catalogue(LOCALES / f"{self.code}.po")

    @property
    def name(self) -> str:
        return capital(self.locale.display_name or self.code)

    def gettext(self, text: str) -> str:
        return self._catalogue.gettext(text)

    def ngettext(self, singular: str, plural: str, count: int) -> str:
        return self._catalogue.ngettext(singular, plural, count)

    def say(self, message: Message | str, **values: str | int) -> str:
        """Translate a Message, or translatable text with its values."""
        if isinstance(message, Message):
            return self.say(message.text, **message.values)
        local = {name: self._localised(name, value) for name, value in values.items()}
        return self.gettext(message) % local if local else self.gettext(message)

    def _localised(self, name: str, value: str | int) -> str | int:
        if name.endswith("_label"):
            return self.word(str(value))
        return self.time(value) if name.endswith("_time") else value

    def url(self, path: str, **query: str | int) -> str:
        """A link within the site that keeps this language. `path` is not yet percent-encoded."""
        if self.chosen:
            query["lang"] = self.code
        return quote(path) + (f"?{urlencode(query)}" if query else "")

    def number(self, value: float, decimals: int = 0, signed: bool = False) -> str:
        return _format_number(self.locale, round(value, decimals), decimals, signed, False)

    def percent(self, share: float, decimals: int = 0, signed: bool = False) -> str:
        return _format_number(self.locale, round(share, decimals + 2), decimals, signed, True)

    def compact(self, value: float) -> str:
        """250K, for an axis."""
        return numbers.format_compact_decimal(value, locale=self.locale, fraction_digits=2)

    def time(self, when: int | str | dt.time | dt.datetime, hour_only: bool = False) -> str:
        """A minute of the day, HH:MM, an ISO moment or a time, on the clock it was given in."""
        if isinstance(when, int):
            when = dt.time(when // 60 % 24, when % 60)
        elif isinstance(when, str):
            when = dt.time.fromisoformat(when.rpartition("T")[2])
        pattern = self.locale.time_formats["short"]
        if hour_only and when.minute == 0 and "h" in pattern.pattern:
            pattern = self.locale.datetime_skeletons["h"]
        return dates.format_time(dt.time(when.hour, when.minute), pattern, locale=self.locale)

    def date(self, day: dt.date, width: str = "long") -> str:
        return dates.format_date(day, width, locale=self.locale)

    def listed(self, items: list[str]) -> str:
        return lists.format_list(items, locale=self.locale)

    def word(self, label: str) -> str:
        """An election's word for a ward or a precinct."""
        return self.gettext(label.lower()) if label.lower() in PLACE_WORDS else label

    def words(self, label: str, count: int = 2) -> str:
        if count == 1 or label.lower() not in PLACE_WORDS:
            return self.word(label)
        return self.gettext(PLACE_WORDS[label.lower()])

    def place(self, label: str, name: str) -> str:
        """Ward 5, or Division 7. A name like Old Town or WARD 5 stands alone."""
        is_word = re.search(r"[^\W\d]{3}", name) and not name.isupper()
        if is_word or label.casefold() in name.casefold().split():
            return name
        numbered, named = self.gettext("%(kind)s %(number)s"), self.gettext("%(kind)s %(name)s")
        text = numbered if name.isdecimal() else named
        return capital(text % {"kind": self.word(label), "name": name, "number": name})

    def ward(self, ward: str, setup: Setup) -> str:
        return self.place(setup.ward_label, ward_name(ward))

    def past(self, label: str) -> str:
        """A past election's label: "2018 primary" in this language, "2020-12" as December 2020."""
        year, _, kind = label.partition(" ")
        if kind.lower() in ELECTION_KINDS:
            return self.say(ELECTION_KINDS[kind.lower()], year=year)
        with suppress(ValueError):
            if re.fullmatch(r"\d{4}-\d\d", label):
                month = dt.date.fromisoformat(f"{label}-01")
                return dates.format_skeleton("yMMMM", month, locale=self.locale)
            return self.date(dt.date.fromisoformat(label), "medium")
        return label


ENGLISH = Language("en")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


@lru_cache(maxsize=8192)
def _format_number(locale: Locale, value: float, decimals: int, signed: bool, share: bool) -> str:
    """Cached: a page repeats its figures from one estimate to the next."""
    pattern = (locale.percent_formats if share else locale.decimal_formats)[None].pattern
    pattern = re.sub(r"0(\.#+)?", "0." + "0" * decimals if decimals else "0", pattern, count=1)
    sign = "−" if value < 0 else "+" if signed and value > 0 else ""
    return sign + numbers.format_decimal(abs(value), pattern, locale=locale)


@cache
def _read_catalogue(path: Path) -> gettext.NullTranslations:
    if not path.exists():
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    with path.open("rb") as file:
        write_mo(compiled, read_po(file))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


@cache
def languages() -> dict[str, Language]:
    """English and every catalogue, by lower-case code, as a reader would choose them."""
    codes = ["en", *sorted(path.stem for path in LOCALES.glob("*.po"))]
    return {code.lower(): Language(code, chosen=True) for code in codes}


def language_of(request: Request) -> Language:
    chosen = _matching(request.query_params.get("lang", ""))
    return chosen or _preferred(request.headers.get("accept-language", "")[:200])


def _matching(tag: str) -> Language | None:
    tag = tag.strip().lower().replace("_", "-")
    return languages().get(tag) or languages().get(tag.partition("-")[0])


@lru_cache(maxsize=512)
def _preferred(accept_language: str) -> Language:
    wishes = re.findall(r"([\w-]+)\s*(?:;\s*q=(\d(?:\.\d*)?))?", accept_language)
    for tag, quality in sorted(wishes, key=lambda wish: -float(wish[1] or 1)):
        if float(quality or 1) > 0 and (language := _matching(tag)):
            return Language(language.code)
    return ENGLISH
