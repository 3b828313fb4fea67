"""How ships and aircraft are counted and named in reports."""

from collections import Counter
from collections.abc import Iterable

from game.core.text import listing
from game.rulesets.swwas.ratings import TYPE_NAMES


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{('es' if noun.endswith(('o', 'x')) else 's') * (number != 1)}"


def by_type(types: Iterable[str]) -> str:
    """Heaviest first, so that the order says nothing of the real one."""
    counts = Counter(types)
    return listing(
        [counted(counts[kind], name) for kind, name in TYPE_NAMES.items() if counts[kind]]
    )


def steps(names: Iterable[str]) -> str:
    """`3 Val and 1 Zero steps`."""
    counts = Counter(names)
    said = listing([f"{count} {name}" for name, count in sorted(counts.items())])
    return f"{said} step{'s' * (counts.total() != 1)}"
