"""Bring every catalogue up to date with the source, or start one.

python -m app.web.locales.extract [CODE]
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po, write_po

from app.web.i18n import LOCALES

_APP = Path(__file__).parents[2]
_SOURCES = [("**.py", "python"), ("web/templates/**", "jinja2.ext:babel_extract")]
_OPTIONS = {"web/templates/**": {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}}
_KEYWORDS = DEFAULT_KEYWORDS | {"translatable": None}


def source_messages() -> Catalog:
    """Every string marked for translation, with the files that use it."""
    catalogue = Catalog()
    for path, _, text, _, _ in extract_from_dir(_APP, _SOURCES, _OPTIONS, _KEYWORDS):
        # Without line numbers, which would change the catalogues at every edit.
        catalogue.add(text[:2] if isinstance(text, tuple) else text, locations=[(path, 0)])
    return catalogue


def read_catalogue(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def write_catalogue(path: Path, catalogue: Catalog) -> None:
    with path.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)


def forms(text: str | Sequence[str]) -> list[str]:
    """A message's one text, or its singular and plurals."""
    return [text] if isinstance(text, str) else list(text)


def untranslated(catalogue: Catalog) -> list[str]:
    return [
        str(message.id)
        for message in catalogue
        if message.id and (message.fuzzy or not all(forms(message.string or "")))
    ]


def main(new_codes: list[str]) -> None:
    catalogues = {path: read_catalogue(path) for path in sorted(LOCALES.glob("*.po"))}
    for code in new_codes:
        try:
            locale = Locale.parse(code, sep="-")
        except (UnknownLocaleError, ValueError):
            sys.exit(f"{code!r} is not a language code like vi or pt-BR.")
        heading = f"# Live turnout in {locale.english_name}."
        new = Catalog(locale, header_comment=heading, project="Live turnout", fuzzy=False)
        catalogues.setdefault(LOCALES / f"{code}.po", new)
    source = source_messages()
    for path, catalogue in catalogues.items():
        catalogue.update(source, update_creation_date=False)
        write_catalogue(path, catalogue)
        print(f"{path.name}: {len(untranslated(catalogue))} of {len(source)} to translate")


if __name__ == "__main__":
    main(sys.argv[1:])
