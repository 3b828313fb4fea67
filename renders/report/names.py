"""Naming many units or tracks in few words."""

import re
from collections import Counter
from collections.abc import Iterable

from game.core.common.text import counted, listing
from game.core.view import View

_COMMON_NOUN = re.compile(r"(?:^| )[a-z-]+(?<!craft)(?<!unknown)(?<![sy])$")

_NUMBERED = re.compile(r"(.*?)(\d{1,6})")


def runs(names: Iterable[str], most: int = 6) -> str:
    """`T4 to T13 and T20`, as an order would have them. Past `most` parts, the rest are counted."""
    numbers: dict[tuple[str, bool], list[int]] = {}
    for name in dict.fromkeys(names):
        found = _NUMBERED.fullmatch(name)
        if found and found[2] == str(int(found[2])):
            numbers.setdefault((found[1], True), []).append(int(found[2]))
        else:
            numbers[name, False] = []
    parts: list[tuple[str, int]] = []
    for (stem, numbered), values in numbers.items():
        parts += [(stem, 1)] * (not numbered)
        spans: list[list[int]] = []
        for value in sorted(values):
            if spans and spans[-1][-1] == value - 1:
                spans[-1].append(value)
            else:
                spans.append([value])
        for span in spans:
            if len(span) > 2:
                parts.append((f"{stem}{span[0]} to {stem}{span[-1]}", len(span)))
            else:
                parts += [(f"{stem}{value}", 1) for value in span]
    if len(parts) > most:
        parts[most - 1 :] = [(f"{sum(count for _, count in parts[most - 1 :])} more", 0)]
    return listing([words for words, _ in parts])


def say_units(view: View, names: Iterable[str]) -> str:
    """By formation, where that is shorter: `Dogs`, `4 of Eisenhower group`."""
    left = list(dict.fromkeys(filter(None, names)))
    parts: list[str] = []
    for formation in view.formations:
        among = [name for name in left if name in formation.members]
        if len(among) == len(formation.members):
            parts.insert(sum(not part[0].isdigit() for part in parts), formation.name)
        elif len(among) > 2:
            parts.append(f"{len(among)} of {formation.name}")
        else:
            continue
        left = [name for name in left if name not in among]
    rest = runs(left, 4)
    if " and " in rest:
        return ", ".join([*parts, rest])
    return listing([*parts, rest] if rest else parts)


def tallied(kinds: Iterable[str], most: int = 3) -> str:
    """`7 Tu-22M bombers, 3 large aircraft and 2 others`. A class's name takes no plural."""
    return listing(tallies(kinds, most))


def tallies(kinds: Iterable[str], most: int = 3) -> list[str]:
    counts = Counter(kinds).most_common()
    if len(counts) > most:
        counts[most - 1 :] = [("others", sum(count for _, count in counts[most - 1 :]))]
    return [counted(n, kind) if _COMMON_NOUN.search(kind) else f"{n} {kind}" for kind, n in counts]
