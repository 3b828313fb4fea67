"""From a verb's forms to the questions that fill them in, and back to a line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from game.core.orders.patterns import Maybe, Part, Slot, Words, parts_of
from game.core.orders.slots import choices
from game.core.orders.verbs import Form, Verb

GAP = "…"

_SPELT = {"goto": "go to", "cap": "CAP", "asw": "ASW", "emcon": "EMCON"}
"""Opening words that read badly as they are typed."""
_TITLES = {
    "baffles": "clear baffles",
    "keep": "keep in reserve",
    "prefer": "preferred targets",
    "sector": "search a sector",
    "solution": "firing solution",
    "sprint": "sprint and drift",
    "station": "keep station",
    "drop": "drop a track",
    "merge": "merge two tracks",
    "wake": "wake on",
}
"""For verbs that the rulesets share. A ruleset's own are in its dialect."""


@dataclass(frozen=True)
class Way:
    """A form, with those of its slots that are asked for before the order is given."""

    form: int
    """Its place among the verb's."""
    asks: tuple[Slot, ...]


def slots_in(parts: Sequence[Part]) -> Iterator[Slot]:
    for part in parts:
        if isinstance(part, Slot):
            yield part
        elif isinstance(part, Maybe):
            yield from slots_in(part.parts)


def _only_value(slot: Slot) -> str:
    """Such a slot is a flag: there is nothing to ask."""
    known = choices(slot.details[0]) if slot.kind == "one" else {}
    return next(iter(known)) if len(set(known.values())) == 1 else ""


def required(form: Form) -> list[Slot]:
    return [p for p in parts_of(form.pattern) if isinstance(p, Slot) and not _only_value(p)]


def optional(form: Form) -> list[Slot]:
    maybes = [part for part in parts_of(form.pattern) if isinstance(part, Maybe)]
    return list(dict.fromkeys(slots_in(maybes)))


def ways_of(verb: Verb) -> list[Way]:
    """The shortest ways to give it. An optional slot is asked only if it is what matters most."""
    found: dict[object, Way] = {}
    plainest = sorted(enumerate(verb.forms), key=lambda pair: _flags_in(pair[1]))
    for place, form in plainest:
        needed, extras = required(form), optional(form)
        targets = [slot for slot in extras if slot.name == "target"]
        variants = [needed + targets] if targets else []
        variants += [] if targets and verb.needs_target else [needed]
        variants += [extras[:1]] if extras and not (needed or targets) else []
        for asks in variants:
            way = Way(place, tuple(sorted(asks, key=_named_first)))
            found.setdefault(frozenset(asks) or place, way)
    ways = [way for way in found.values() if not any(_adds_figures(way, o) for o in found.values())]
    return sorted(ways, key=_plain_first)


def _named_first(slot: Slot) -> tuple[bool, bool]:
    return slot.name != "target", slot.kind != "name"


def _adds_figures(way: Way, other: Way) -> bool:
    more = set(way.asks) - set(other.asks)
    extends = bool(other.asks) and set(other.asks) < set(way.asks)
    return extends and not any(slot.kind in ("name", "one") for slot in more)


def _flags_in(form: Form) -> int:
    return sum(isinstance(p, Slot) and bool(_only_value(p)) for p in parts_of(form.pattern))


def _plain_first(way: Way) -> tuple[int, int, int]:
    kinds = {slot.kind for slot in way.asks}
    return 0 if "track" in kinds else 1 if kinds <= {"one"} else 2, len(way.asks), way.form


def write(verb: Verb, place: int, filled: Mapping[str, str]) -> str:
    """The order in that form, with GAP for each slot that it needs and `filled` lacks."""
    form, unwritten, words = verb.forms[place], dict(filled), list[str]()
    usual = re.findall(r"[a-z]+", re.sub(r"\{\w+\}", "", f"{verb.example} {form.say}"))

    def add(parts: Sequence[Part]) -> None:
        for part in parts:
            if isinstance(part, Words):
                words.append(part.spellings[0])
            elif isinstance(part, Slot):
                words.append(unwritten.pop(part.name, "") or _only_value(part) or GAP)
            elif slots := list(slots_in(part.parts)):
                add(part.parts if any(slot.name in unwritten for slot in slots) else ())
            elif isinstance(first := part.parts[0], Words):
                # Of the words that may be left out, those that the verb's own wording has.
                before = words[-2:]
                said = [one for one in first.spellings if one in usual and not _echoes(one, before)]
                if said and words[-1:] == ["1"]:
                    said = [one for one in first.spellings if said[0].startswith(one)][-1:]
                add([replace(first, spellings=(said[0],)), *part.parts[1:]] if said else ())

    add(parts_of(form.pattern))
    return " ".join(words)


def _echoes(word: str, before: Sequence[str]) -> bool:
    """As in “goto to” and “depth depth”, or a “to” that adds nothing to a verb."""
    return (word == "to" and len(before) == 1) or any(
        one.endswith(word) and one.islower() for one in before
    )


def spelt(label: str) -> str:
    """As a menu shows it."""
    first, space, rest = label.partition(" ")
    label = _SPELT.get(first, first) + space + rest
    return label[:1].upper() + label[1:]


def titles(verbs: Sequence[Verb], own: Mapping[str, str]) -> dict[str, str]:
    """By its name, what to call each verb: its opening words, unless another has the same."""
    openings = [_opening(verb.forms[0]) for verb in verbs]
    taken = [*openings, *(verb.name for verb in verbs)]
    plain = {
        verb.name: words if words and taken.count(words) == 1 else re.sub("[-_]", " ", verb.name)
        for verb, words in zip(verbs, openings, strict=True)
    }
    return {name: spelt(own.get(name) or _TITLES.get(name, title)) for name, title in plain.items()}


def _opening(form: Form) -> str:
    words = []
    for part in parts_of(form.pattern):
        if not isinstance(part, Words) or part.spellings[0].isdigit():
            break
        words.append(part.spellings[0])
    return " ".join(words)
