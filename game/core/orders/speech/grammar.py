"""Loads `words.toml` and `phrases.toml`, whose headings describe the notation."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_
from pathlib import Path
from typing import Any

from game.core.common.files import read_built_in
from game.core.orders.speech import leads
from game.core.orders.speech.lexicon import Entry, Lexicon
from game.core.orders.verbs import Wording

ORDERS = "orders"
JOINTS = "joints"
DETAILS = "details"
OWN_WORDING = "="
"""Begins a meaning that is no intent, but a template in the order language."""
COMMA = "COMMA"
_FEW_PHRASES = 40
_IN_MOST_LINES = (leads.ANY, leads.NAME, leads.TRACK, leads.LANDMARK, "to", "at", "and", COMMA)
_FOLDER = Path(__file__).parent


@dataclass(eq=False, slots=True)
class Atom:
    """One of some word lists, or a slot."""

    lists: tuple[str, ...]
    slot: str
    kind: str
    optional: bool
    bit: int
    """Stands for the lists or the leads of which its first word must have one."""


@dataclass(eq=False, slots=True)
class Part:
    atoms: tuple[Atom, ...]
    optional: bool
    opens: int
    """The bits of the atoms that could come first."""
    needs: int
    """The bits of the atoms that must be there."""
    bits: tuple[int, ...]
    """The same, one at a time and in order."""


@dataclass(eq=False, slots=True)
class Phrase:
    meaning: str
    """An intent, or what it comes to in the order language."""
    parts: tuple[Part, ...]
    fixed: Mapping[str, str]
    cost: float
    after: tuple[str, ...]
    on: tuple[str, ...]
    opens: int
    needs: int


class Grammar:
    """What all rulesets share is built once, and each adds its own wordings to that."""

    def __init__(self, wordings: Iterable[Wording], common: "Grammar | None") -> None:
        self.masks: dict[str, int] = dict(common.masks) if common else {}
        """For each word list and lead, the bits of the atoms that it could begin."""
        self.phrases: dict[str, list[Phrase]] = dict(common.phrases) if common else {}
        self._bits: dict[tuple[str, ...], int] = dict(common._bits) if common else {}
        self._parts: dict[str, Part] = dict(common._parts) if common else {}
        """One object for a part that many phrases have, so that a line is matched to it once."""
        self._keyed: dict[str, dict[str, list[int]]] = {}
        words = _file("words.toml")
        self.articles = frozenset(words["filler"]["article"].split(", "))
        self.inner = self.articles | {*words["filler"]["inner"].split(", ")}
        self.nicknames: dict[str, str] = words["nicknames"]
        self.short_forms: dict[str, str] = words["short_forms"]
        self.valued = frozenset(words["values"])
        self._lists = [] if common else _word_lists(words)
        for kind in _file("phrases.toml"):
            self._phrases_of(kind)
        own = [self._phrase(OWN_WORDING + one.order, one.phrase) for one in wordings]
        self.phrases[ORDERS] = self.phrases[ORDERS] + own
        self.echoes: list[tuple[frozenset[str], Atom]] = (
            common.echoes
            if common
            else [
                (frozenset(intents.split()), self._atom("|".join(lists.split())))
                for intents, lists in _file("echoes.toml").items()
            ]
        )
        """Some intents, and the words that only say any of them again."""
        self.lexicon: Lexicon = Lexicon(self._lists, common.lexicon if common else None)
        self.plain_forms = self.lexicon.plain_forms
        self._lists.clear()
        self.every = (1 << len(self._bits)) - 1

    def possible(self, kind: str, lists: set[str], lacking: int) -> list[Phrase]:
        """The phrases that a line could hold, given its word lists and the atoms that it lacks."""
        if len(self.phrases[kind]) < _FEW_PHRASES:
            return [phrase for phrase in self.phrases[kind] if not phrase.needs & lacking]
        if kind not in self._keyed:
            self._keyed[kind] = _keyed(self.phrases[kind])
        keyed, phrases = self._keyed[kind], self.phrases[kind]
        places = set(keyed.get("", ())).union(*map(keyed.__getitem__, keyed.keys() & lists))
        return [phrases[place] for place in sorted(places) if not phrases[place].needs & lacking]

    def _phrases_of(self, kind: str) -> list[Phrase]:
        if kind not in self.phrases:
            table = _file("phrases.toml")[kind]
            self.phrases[kind] = [self._phrase(key, text) for key in table for text in table[key]]
        return self.phrases[kind]

    def _phrase(self, meaning: str, text: str) -> Phrase:
        pattern, *settings = text.split("; ")
        fixed = dict(setting.split("=") for setting in settings)
        parts = tuple(map(self._part, pattern.split(", ")))
        needs = _union(part.needs for part in parts if not part.optional)
        opens = _union(part.opens for part in parts)
        cost = float(fixed.pop("cost", 0))
        after, on = (tuple(fixed.pop(name, "").split()) for name in ("after", "on"))
        return Phrase(meaning, parts, fixed, cost, after, on, opens, needs)

    def _part(self, text: str) -> Part:
        if text not in self._parts:
            atoms = tuple(map(self._atom, text.strip("[]").split()))
            first = next((n for n, atom in enumerate(atoms) if not atom.optional), len(atoms))
            opens = _union(atom.bit for atom in atoms[: first + 1])
            bits = tuple(atom.bit for atom in atoms if not atom.optional)
            self._parts[text] = Part(atoms, text.startswith("["), opens, _union(bits), bits)
        return self._parts[text]

    def _atom(self, text: str) -> Atom:
        optional, text = text.endswith("?"), text.removesuffix("?")
        if text.startswith("{"):
            slot, _, kind = text[1:-1].partition(":")
            return Atom((), slot, kind or slot, optional, self._slot_bit(kind or slot))
        names = tuple(text.split("|"))
        for name in names:
            if name.isupper():
                assert name == COMMA or name in _file("words.toml")["words"], f"No list {name}"
            elif name not in self.masks:
                self._lists.append((name.replace("_", " "), name, ""))
        return Atom(names, "", "", optional, self._bit(names, names))

    def _slot_bit(self, kind: str) -> int:
        if kind in _file("phrases.toml"):
            opens = _union(phrase.opens for phrase in self._phrases_of(kind))
            names = (name for name, mask in list(self.masks.items()) if mask & opens)
            return self._bit((f"#{kind}",), names)
        return self._bit(_leads(kind), _leads(kind))

    def _bit(self, key: tuple[str, ...], names: Iterable[str]) -> int:
        if key not in self._bits:
            bit = self._bits[key] = 1 << len(self._bits)
            for name in names:
                self.masks[name] = self.masks.get(name, 0) | bit
        return self._bits[key]


@cache
def common_grammar() -> Grammar:
    return Grammar((), None)


@cache
def grammar_with(file: Path | None, wordings: tuple[Wording, ...]) -> Grammar:
    """The common grammar, with a ruleset's own phrases and those of its verbs."""
    table = read_built_in(file)[ORDERS] if file else {}
    own = [Wording(phrase, order) for order, phrases in table.items() for phrase in phrases]
    return Grammar((*own, *wordings), common_grammar())


def lacking(intent: str) -> tuple[str, list[str]]:
    """What a ruleset without this intent has not got, and the intents that come nearest."""
    for names, text in _file("nearest.toml").items():
        if intent in names.split():
            subject, _, near = text.partition(";")
            return subject, near.split()
    return "", []


def _leads(kind: str) -> tuple[str, ...]:
    own = f"={kind}" if kind in _file("words.toml")["values"] else leads.store(kind)
    return leads.OF_SLOT.get(kind, (own,))


def _keyed(phrases: Sequence[Phrase]) -> dict[str, list[int]]:
    """The place of each phrase, under the word lists of its least common atom, or else under ""."""
    needed = [
        [
            atom.lists or _leads(atom.kind)
            for part in phrase.parts
            for atom in part.atoms
            if not (part.optional or atom.optional or atom.kind in _file("phrases.toml"))
        ]
        for phrase in phrases
    ]
    uses = Counter(name for atoms in needed for names in atoms for name in names)
    uses.update(dict.fromkeys(_IN_MOST_LINES, len(phrases)))
    keyed: dict[str, list[int]] = {}
    for place, atoms in enumerate(needed):
        rarest = min(filter(None, atoms), key=lambda n: sum(uses[one] for one in n), default=("",))
        for name in rarest:
            keyed.setdefault(name, []).append(place)
    return keyed


def _word_lists(words: Mapping[str, Any]) -> list[Entry]:
    lists = [(phrases, f"~{name}", "") for name, phrases in words["filler"].items()]
    lists += [(phrases, name, "") for name, phrases in words["words"].items()]
    for kind, values in words["values"].items():
        lists += [(phrases, f"={kind}", value) for value, phrases in values.items()]
    return lists


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


@cache
def _file(name: str) -> dict[str, Any]:
    return read_built_in(_FOLDER / name)
