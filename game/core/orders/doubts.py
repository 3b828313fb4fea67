"""Why a line was not taken, with whatever helps the player to mend it."""

from collections.abc import Sequence
from typing import TypeVar

from game.core.errors import Refusal
from game.core.orders.scan import Scan
from game.core.orders.verbs import Verb

MOST_READINGS = 3
Failure = TypeVar("Failure", bound=Refusal)


class Misread(Refusal):
    """The words could not be followed, or with no `scan`, were followed and will not do."""

    def __init__(self, reason: str, verb: Verb | None = None, scan: Scan | None = None) -> None:
        super().__init__(reason)
        self.verb, self.scan = verb, scan

    @property
    def reach(self) -> float:
        """How far reading got. The furthest failure explains a line best."""
        return self.scan.miss.at if self.scan else float("inf")


class Doubt(Refusal):
    """The line could mean any of these, in the order language. The player is asked."""

    def __init__(self, reason: str, readings: Sequence[str]) -> None:
        super().__init__(reason)
        self.readings = list(dict.fromkeys(readings))


def kept(error: Failure) -> Failure:
    """Fit to keep for later. Its traceback would hold the whole reading for the collector."""
    error.__context__ = error.__cause__ = None
    return error.with_traceback(None)


def stopped(scan: Scan) -> Refusal:
    if scan.miss.readings:
        return Doubt(scan.miss.reason, scan.miss.readings)
    return Misread(scan.explain(), scan.miss.verb, scan)


def is_unclear(failure: Refusal) -> bool:
    """Reading as the order language stopped at a word, with no better reason to give."""
    return isinstance(failure, Misread) and bool(failure.scan and not failure.scan.miss.reason)
