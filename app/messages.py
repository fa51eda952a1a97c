"""Messages made far from a page, to be translated when one shows them."""

from dataclasses import dataclass, field


def translatable(text: str) -> str:
    """Mark English text, with %(name)s placeholders, for the language catalogues."""
    return text


@dataclass(frozen=True)
class Message:
    """Values named *_label hold the election's words and *_time hold HH:MM: pages localise both."""

    text: str
    values: dict[str, str | int] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.text % self.values
