"""Matches a verb's patterns against a line, and fills in its read-back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain

from game.core.common.text import squash
from game.core.orders.model import HELM, Command, Position, Value
from game.core.orders.scan import Scan
from game.core.orders.slots import choices, read_slot
from game.core.orders.targets import read_targets
from game.core.orders.tokens import name_key
from game.core.orders.verbs import Form, Verb

_SLOT = re.compile(r"\{(\w+)\}")
_OPTIONAL = re.compile(r"\[([^\[\]]*)\]")


@dataclass(frozen=True)
class Words:
    spellings: tuple[str, ...]
    keys: frozenset[str]
    """Each as a scan runs it together."""


@dataclass(frozen=True)
class Slot:
    name: str
    kind: str
    details: tuple[str, ...]


@dataclass(frozen=True)
class Maybe:
    parts: tuple["Part", ...]


Part = Words | Slot | Maybe
Filled = Mapping[str, tuple[Value, str]]
"""Each slot's value and its read-back."""


@dataclass(slots=True)
class Draft:
    """A command as matched, before its line has said what `it` is."""

    verb: Verb
    form: Form
    slots: Filled
    start: int = 0
    end: int = 0
    """The tokens that it was read from."""

    def with_target(self, track: str) -> "Draft":
        return Draft(self.verb, self.form, {**self.slots, "target": (track, track)})

    def command(self) -> Command:
        verb, said = self.verb, {name: words for name, (_, words) in self.slots.items()}

        text = _with_parts(self.form.say, tuple(said))
        text = _SLOT.sub(lambda found: said.get(found[1], ""), text)
        subject = verb.subject or (HELM if verb.kind == "task" else verb.name)
        values = {name: value for name, (value, _) in self.slots.items()}
        apart = [values[name] for name in verb.apart_by if name in values]
        return Command(
            verb=verb.name,
            args=values,
            text=" ".join(text.split()).replace(" ,", ","),
            subject=" ".join(
                [subject, *(v.label if isinstance(v, Position) else str(v) for v in apart)]
            ),
            task=verb.kind == "task",
        )


@lru_cache(maxsize=1024)
def _with_parts(text: str, slots: tuple[str, ...]) -> str:
    """A read-back with only the optional parts that these slots fill."""

    def optional(found: re.Match[str]) -> str:
        return found[1] * all(name in slots for name in _SLOT.findall(found[1]))

    while "[" in text:
        text = _OPTIONAL.sub(optional, text)
    return text


@cache
def parts_of(pattern: str) -> tuple[Part, ...]:
    stack: list[list[Part]] = [[]]
    for piece in re.findall(r"\{[^}]*\}|[\[\]]|[^\s\[\]{]+", pattern):
        if piece == "[":
            stack.append([])
        elif piece == "]":
            inner = tuple(stack.pop())
            stack[-1].append(Maybe(inner))
        elif piece.startswith("{"):
            name, _, spec = piece[1:-1].partition(":")
            kind, *details = spec.split()
            stack[-1].append(Slot(name, kind, tuple(details)))
        else:
            spellings = tuple(piece.replace("_", " ").split("|"))
            keys = frozenset(key(one) for one in spellings for key in (squash, name_key))
            stack[-1].append(Words(spellings, keys))
    (parts,) = stack
    return tuple(parts)


def openers(verbs: Sequence[Verb]) -> list[str]:
    """The words with which these verbs' orders can begin."""
    return _openers_of(_Same(verbs))


@lru_cache(maxsize=32)
def _openers_of(key: "_Same") -> list[str]:
    forms = (form for verb in key.verbs for form in verb.forms)
    return list(dict.fromkeys(word for form in forms for word in _first(parts_of(form.pattern))))


def drafts(scan: Scan, at: int, verbs: Sequence[Verb]) -> list[tuple[int, Draft]]:
    """Every command that could start here, longest first."""
    found: list[tuple[int, Draft]] = []
    index = _forms_by_opener(_Same(verbs))
    lists = [index[typed] for _, typed in (*scan.runs(at), (at, "")) if typed in index]
    if not lists:
        return []
    forms = lists[0] if len(lists) == 1 else sorted({e[0]: e for e in chain(*lists)}.values())
    for _, verb, form in forms:
        scan.verb = verb if _squashed_openers(form.pattern) else None
        for end, slots in _match(scan, at, parts_of(form.pattern), {}):
            if end > at:
                found.append((end, Draft(verb, form, slots, at, end)))
    scan.verb = None
    return sorted(found, key=lambda pair: -pair[0]) if len(found) > 1 else found


class _Same:
    """Keys a cache by a ruleset's list of verbs, without hashing every verb in it."""

    def __init__(self, verbs: Sequence[Verb]) -> None:
        self.verbs = verbs

    def __hash__(self) -> int:
        return id(self.verbs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.verbs is self.verbs


@lru_cache(maxsize=32)
def _forms_by_opener(key: _Same) -> dict[str, list[tuple[int, Verb, Form]]]:
    index: dict[str, list[tuple[int, Verb, Form]]] = {}
    forms = ((verb, form) for verb in key.verbs for form in verb.forms)
    for place, (verb, form) in enumerate(forms):
        for word in _squashed_openers(form.pattern) or [""]:
            index.setdefault(word, []).append((place, verb, form))
    return index


@cache
def _squashed_openers(pattern: str) -> frozenset[str]:
    return frozenset(map(squash, _first(parts_of(pattern))))


def _first(parts: Sequence[Part]) -> list[str]:
    """Empty if a free slot can come first."""
    match parts[0] if parts else None:
        case Words(spellings):
            return list(spellings)
        case Slot(_, "one", details):
            return list(choices(details[0]))
        case Maybe(inner) if _first(inner) and _first(parts[1:]):
            return _first(inner) + _first(parts[1:])
    return []


def _several(scan: Scan, at: int, slot: Slot) -> Iterator[tuple[int, Filled]]:
    """A unit's target, or where it is to act, may be a group of tracks."""
    if scan.unit and (slot.name, slot.kind) in (("target", "track"), ("where", "position")):
        lists = scan.verb is not None and scan.verb.kind == "task" and slot.kind == "track"
        for end, targets in read_targets(scan, at, lists):
            yield end, targets.slots(scan, slot.name, slot.kind)


def _match(
    scan: Scan, at: int, parts: Sequence[Part], slots: Filled
) -> Iterator[tuple[int, Filled]]:
    if not parts:
        yield at, slots
        return
    part, rest = parts[0], parts[1:]
    if isinstance(part, Maybe):
        yield from _match(scan, at, (*part.parts, *rest), slots)
        yield from _match(scan, at, rest, slots)
    elif isinstance(part, Slot):
        for start in dict.fromkeys((at, scan.skip(at, ":", "the"))):
            for end, filled in _several(scan, start, part):
                yield from _match(scan, end, rest, {**slots, **filled})
            for end, value, said in read_slot(scan, start, part.kind, part.details):
                yield from _match(scan, end, rest, {**slots, part.name: (value, said)})
    else:
        ends = [end for end, typed in scan.runs(at) if typed in part.keys]
        if not ends:
            scan.want(at, f"“{part.spellings[0]}”", part.spellings)
        for end in ends:
            yield from _match(scan, end, rest, slots)
