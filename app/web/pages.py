"""Rendering templates in a reader's language."""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from markupsafe import Markup

from app.elections.directory import ward_name
from app.web.assets import static_text, static_url
from app.web.i18n import ENGLISH, Language, capital, language_of, languages
from app.web.precision import shown, shown_shares
from app.web.prepared import Prepared
from app.web.showing import Showing
from app.web.site import origin_of

HTML = "text/html; charset=utf-8"
_FILTERS = (
    *("say", "number", "percent", "compact", "time", "date", "listed"),
    *("word", "words", "place", "ward", "past"),
)

# Not in the template's context, which imported macros cannot see.
_language: ContextVar[Language] = ContextVar("language")


def _in_language(method: str) -> Callable[..., str]:
    @pass_context  # or Jinja would work out a constant's text once, for every language
    def call(_: object, /, *arguments: object, **named: object) -> str:
        text: str = getattr(_language.get(), method)(*arguments, **named)
        return text

    return call


templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    extensions=["jinja2.ext.i18n"],
)
templates.policies["ext.i18n.trimmed"] = True
templates.install_gettext_callables(  # type: ignore[attr-defined]
    lambda text: _language.get().gettext(text),
    lambda singular, plural, count: _language.get().ngettext(singular, plural, count),
    newstyle=True,
)
templates.filters |= {name: _in_language(name) for name in _FILTERS}
templates.filters |= {"capital": capital, "ward_name": ward_name}
templates.filters |= {"shown": shown, "shown_shares": shown_shares}
templates.globals |= {
    "url": _in_language("url"),
    "static": static_url,
    "inline": lambda name: Markup(static_text(name)),
    "languages": languages,
}


def render(template: str, language: Language = ENGLISH, /, **context: object) -> str:
    token = _language.set(language)
    try:
        return templates.get_template(template).render(context, language=language)
    finally:
        _language.reset(token)


def _headers(language: Language) -> dict[str, str]:
    return {"content-language": language.code, "vary": "Accept-Encoding, Accept-Language"}


def page(request: Request, template: str, status: int = 200, /, **context: object) -> Response:
    """A page for this reader alone, which no cache keeps."""
    language = language_of(request)
    html = render(template, language, **{"origin": origin_of(request), **context})
    return HTMLResponse(html, status, _headers(language))


def prepare(template: str, language: Language, /, **context: object) -> Prepared:
    return Prepared(render(template, language, **context), HTML, _headers(language))


async def public_page(
    request: Request,
    showing: Showing,
    template: str,
    context: Callable[[Language], dict[str, Any]] = lambda _: {},
    key: Hashable = None,
) -> Response:
    """An election's page, rendered once for each estimate, language and `key`."""
    language, origin = language_of(request), origin_of(request)

    def build() -> Prepared:
        known = {"showing": showing, "setup": showing.election.setup, "origin": origin}
        return prepare(template, language, **known | context(language))

    return (await showing.page((template, key, language, origin), build)).response(request)
