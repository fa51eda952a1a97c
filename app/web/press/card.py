"""Drawing the share image."""

import io
from dataclasses import dataclass

from PIL import Image, ImageDraw

from app.estimates.document import Interval
from app.web.charts import Plot
from app.web.i18n import ENGLISH, Language
from app.web.precision import shown
from app.web.press.lettering import drawing, font_for
from app.web.press.sketch import Sketch, sketch_of
from app.web.showing import Showing

WIDTH, HEIGHT, MARGIN = 1200, 630, 64
FULL_WIDTH, BESIDE_CURVE = WIDTH - 2 * MARGIN, 640
CURVE_LEFT, CURVE_TOP, CURVE_WIDTH, CURVE_HEIGHT = 740, 180, 396, 290
PAPER, INK, MUTED, ACCENT, OCHRE = "#fdfcfa", "#1b1f21", "#596064", "#0b6b66", "#8f5408"
BAND, FAN = "#b5d3d0", "#e3eeec"


@dataclass(frozen=True)
class Line:
    text: str
    baseline: int
    size: int
    colour: str = INK
    bold: bool = False
    room: int = BESIDE_CURVE
    left: int = MARGIN
    anchor: str = "ls"


def _written(exact: Interval, language: Language) -> dict[str, str]:
    interval = shown(exact)
    return {
        "estimate": language.number(interval["estimate"]),
        "low": language.number(interval["low"]),
        "high": language.number(interval["high"]),
    }


def _figure_lines(showing: Showing, language: Language) -> list[Line]:
    _, document, setup = language.gettext, showing.document, showing.election.setup
    total, closed = document["total"], document["phase"] == "closed"
    if total is None:
        words = _("Too few reports for an estimate") if closed else _("How is turnout going?")
        invitation = _("Voting in person? Share your voter number.")
        return [
            Line(words, 320, 76, ACCENT, bold=True, room=FULL_WIDTH),
            Line("" if closed else invitation, 396, 38, room=FULL_WIDTH),
        ]
    so_far = _written(total["so_far"], language)
    by_now = _("Voted in person by %(time)s") % {"time": language.time(document["as_of"])}
    lines = [
        Line(so_far["estimate"], 284, 116, ACCENT, bold=True),
        Line(_("Voted in person") if closed else by_now, 344, 34, bold=True),
        Line(_("95%% interval: %(low)s to %(high)s") % so_far, 388, 28, MUTED),
    ]
    notes = []
    if document["all_ballots"]:
        in_all = _("Including mail ballots: about %(count)s")
        until_now = _("Including mail ballots: about %(count)s so far")
        count = _written(document["all_ballots"]["so_far"], language)["estimate"]
        notes.append((in_all if closed else until_now) % {"count": count})
    if total["at_close"] and not closed:
        final = _written(total["at_close"], language)
        notes.append(_("Forecast, in person: %(estimate)s (%(low)s to %(high)s)") % final)
    lines += [Line(text, 456 + 40 * row, 24) for row, text in enumerate(notes)]
    below, right = CURVE_TOP + CURVE_HEIGHT + 32, CURVE_LEFT + CURVE_WIDTH
    return [
        *lines,
        Line(language.time(setup.opens, True), below, 22, MUTED, left=CURVE_LEFT),
        Line(language.time(setup.closes, True), below, 22, MUTED, left=right, anchor="rs"),
    ]


def _lines(showing: Showing, language: Language) -> list[Line]:
    _, setup = language.gettext, showing.election.setup
    name = setup.name if font_for(setup.name, bold=True) else _("Live turnout")
    if setup.simulated or showing.listing.visibility == "rehearsal":
        caveat, colour = _("Simulated: these figures are not real"), OCHRE
    else:
        caveat, colour = _("Unofficial estimate of in-person voters of all parties"), MUTED
    return [
        Line(name, 96, 44, bold=True, room=FULL_WIDTH),
        Line(language.date(setup.date), 140, 26, MUTED),
        *_figure_lines(showing, language),
        Line(_("Live turnout"), 580, 26, ACCENT, bold=True, room=360),
        Line(caveat, 580, 24, colour, room=690, left=WIDTH - MARGIN, anchor="rs"),
    ]


def _write(pen: ImageDraw.ImageDraw, line: Line) -> None:
    """Smaller if it must be, and then shorter."""
    text, font = line.text, font_for(line.text, line.size, line.bold)
    if font and (length := font.getlength(text)) > line.room:
        font = font_for(text, max(int(line.size * line.room / length), 18), line.bold)
    while font and font.getlength(text) > line.room + 8:
        text = text[:-2] + "…"
    pen.text((line.left, line.baseline), text, line.colour, font, line.anchor)


def _curve(sketch: Sketch) -> Image.Image:
    """Drawn at twice its size and reduced, which smooths its edges."""
    width, height = 2 * CURVE_WIDTH, 2 * CURVE_HEIGHT
    image = Image.new("RGB", (width, height), PAPER)
    pen, plot = ImageDraw.Draw(image), sketch.plot
    for stretch, band, weight in ((sketch.forecast, FAN, 3), (sketch.so_far, BAND, 9)):
        if len(stretch.minutes) > 1:
            lows, middle, highs = (
                _points(plot, stretch.minutes, voters, width, height)
                for voters in (stretch.lows, stretch.estimates, stretch.highs)
            )
            pen.polygon(highs + lows[::-1], band)
            pen.line(middle, ACCENT, weight, "curve")
    if len(sketch.forecast.minutes) > 1:
        now = _points(plot, sketch.so_far.minutes, sketch.so_far.estimates, width, height)[-1]
        pen.circle(now, 15, ACCENT, PAPER, 3)
    pen.line([(0, height - 2), (width, height - 2)], MUTED, 3)
    return image.reduce(2)


def _points(
    plot: Plot, minutes: list[int], voters: list[int], width: int, height: int
) -> list[tuple[float, float]]:
    return [
        (width * plot.across.share(minute), height * (1 - plot.up.share(count)))
        for minute, count in zip(minutes, voters, strict=True)
    ]


def draw_card(showing: Showing, language: Language) -> bytes:
    """A PNG, in English where no font has the language's characters."""
    image = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, WIDTH, 14), ACCENT)
    pen.line([(MARGIN, 534), (WIDTH - MARGIN, 534)], "#dedbd3", 2)
    if sketch := sketch_of(showing):
        image.paste(_curve(sketch), (CURVE_LEFT, CURVE_TOP))
    with drawing:
        lines = _lines(showing, language)
        if not all(font_for(line.text, bold=line.bold) for line in lines):
            lines = _lines(showing, ENGLISH)
        for line in lines:
            _write(pen, line)
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=2)
    return png.getvalue()
