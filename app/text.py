"""Comparing what people type."""

import unicodedata


def folded(text: str) -> str:
    """The same for text that differs only in case, spacing or full-width characters."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
