"""QR codes as inline SVG."""

import segno
from markupsafe import Markup


def qr_code(address: str) -> Markup:
    """Black on white in either colour scheme, since some cameras cannot read the reverse."""
    code = segno.make_qr(address, error="m")
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None))
