"""One page of a long list."""

from dataclasses import dataclass
from math import ceil


@dataclass(frozen=True)
class Paging:
    wanted: int
    total: int
    size: int

    @property
    def last(self) -> int:
        return max(1, ceil(self.total / self.size))

    @property
    def number(self) -> int:
        """The list may have shrunk since the link to this page was made."""
        return max(1, min(self.wanted, self.last))

    @property
    def rows(self) -> slice:
        return slice((self.number - 1) * self.size, self.number * self.size)
