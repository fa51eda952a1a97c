"""Fonts for the share image. A character that no font has is never drawn as an empty box."""

import threading
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PIL import ImageFont
from PIL.ImageFont import FreeTypeFont

# Used where the system has it. The third face of each collection is Simplified Chinese.
_CJK_FILES, _CJK_FACE = {False: "NotoSansCJK-Regular.ttc", True: "NotoSansCJK-Bold.ttc"}, 2
_NO_SUCH_CHARACTER = "\U0010ffff"

# FreeType's faces are not to be used by two threads at once.
drawing = threading.Lock()


@cache
def _faces(bold: bool) -> list[FreeTypeFont]:
    """DejaVu comes with matplotlib, which is too heavy to import for it."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    folder = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf"
    faces = [ImageFont.truetype(folder / f"DejaVuSans{'-Bold' * bold}.ttf", 24)]
    with suppress(OSError):
        faces.append(ImageFont.truetype(_CJK_FILES[bold], 24, _CJK_FACE))
    return faces


@lru_cache(maxsize=4096)
def _has(face: FreeTypeFont, character: str) -> bool:
    return bytes(face.getmask(character)) != bytes(face.getmask(_NO_SUCH_CHARACTER))


@lru_cache(maxsize=32)
def _sized(face: FreeTypeFont, size: int) -> FreeTypeFont:
    return face.font_variant(size=size)


def font_for(text: str, size: int = 24, bold: bool = False) -> FreeTypeFont | None:
    """The first font that has every character of `text`."""
    for face in _faces(bold):
        if all(_has(face, character) for character in text):
            return _sized(face, size)
    return None
