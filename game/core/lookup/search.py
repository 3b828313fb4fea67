"""Finds rule entries by section, title, abbreviation, misspelling or a plain question."""

import re
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from game.core import registry
from game.core.common.text import squash
from game.core.lookup.entries import RuleEntry, Tables
from game.core.lookup.index import RuleIndex, Scored
from game.core.lookup.tables import tables_of
from game.core.lookup.words import subjects_of, words_of

MAX_WORDS = 24
_GOOD_ENOUGH = 0.55
"""The preferred ruleset comes first if it holds this share of what the best entry of any holds."""
_SECTION = re.compile(r"(?:(?:rule|section|sec\.?|case|§)\s*)?(\S.{0,40}?)[.?]?", re.IGNORECASE)


@dataclass(frozen=True)
class Hit:
    ruleset: str
    entry: RuleEntry
    weak: bool = field(default=False, compare=False)
    """It holds no more than half of what was asked."""

    @property
    def key(self) -> str:
        """A query that finds this entry first."""
        return f"{self.ruleset} {self.entry.section}"

    @property
    def tables(self) -> Tables:
        """The shipped files from which the entry shows anything."""
        names = {path.partition(".")[0] for path in self.entry.tables}
        return {name: registry.table(self.ruleset, name) for name in names}

    @cached_property
    def name_words(self) -> list[str]:
        return words_of(" ".join([self.entry.title, *self.entry.keywords]))


def find_rules(query: str, only: str | None = None, prefer: str | None = None) -> list[Hit]:
    """The best first, and none if nothing fits. A ruleset's name in the query is a preference."""
    ids = [only] if only else registry.ids()
    named, rest = split_ruleset(query)
    if named not in ids or not rest:
        named, rest = None, query
    if hits := _by_section(rest, [named] if named else ids):
        return sorted(hits, key=lambda hit: hit.ruleset != prefer)
    if _is_number(rest):
        return []
    return _by_words(words_of(rest)[:MAX_WORDS], tuple(ids), named or prefer)


def suggest_rules(typed: str, only: str | None = None, prefer: str | None = None) -> list[Hit]:
    """For a query that is still being typed, whose last word may be cut short."""
    ids = [only] if only else sorted(registry.ids(), key=lambda one: one != prefer)
    begun = words_of(typed)
    start, by_name = typed.strip().casefold(), not _is_number(typed)
    hits = [
        hit
        for hit in _entries(tuple(ids))
        if hit.entry.section.casefold().startswith(start) or (by_name and _starts(begun, hit))
    ]
    found = find_rules(typed, only, prefer)
    begins = {hit.key for hit in hits}
    fitting = [hit for hit in found if hit.key in begins]
    return list({hit.key: hit for hit in (*fitting, *hits, *found)}.values())


def entry_at(ruleset_id: str, section: str) -> RuleEntry | None:
    return next((e for e in registry.rule_entries(ruleset_id) if e.section == section), None)


def section_on_sensor(ruleset_id: str, sensor: str) -> str:
    """From the name alone, so that it is the same for a false contact as for a real one."""
    entries, words = registry.rule_entries(ruleset_id), f" {sensor.lower()} "
    named = [e for e in entries if any(f" {name.lower()} " in words for name in e.sensors)]
    return next((e.section for e in named or entries if named or "*" in e.sensors), "")


def contents(ruleset_id: str) -> list[RuleEntry]:
    """By chapter. Within one, the books number as decimals do or as outlines do."""
    entries = registry.rule_entries(ruleset_id)
    outline = any(re.search(r"\.\d+\.|\.10$", entry.section) for entry in entries)

    def place(entry: RuleEntry) -> list[str]:
        if re.fullmatch("[IV]+", entry.section):
            return ["I", entry.section]
        parts = re.split(r"(\d+)", entry.section, maxsplit=0 if outline else 1)
        return [part.zfill(4) if part.isdecimal() else part for part in parts]

    return sorted(entries, key=place)


def ruleset_named(typed: str) -> str:
    """A ruleset's id, from its id or its title."""
    for one in registry.ids():
        if squash(typed) in (one, squash(registry.title(one))):
            return one
    return registry.ruleset(typed).id


def split_ruleset(query: str) -> tuple[str | None, str]:
    """The ruleset named at the start of a query or after a last "in", and the rest."""
    for one in registry.ids():
        for name in (registry.title(one), one):
            spelt = r"\W*".join(words_of(name))
            for pattern in (rf"^\W*(?:in )?{spelt}(?:[\s:,!/]+|$)", rf"\s+in {spelt}\W*$"):
                if found := re.search(pattern, query, re.IGNORECASE):
                    return one, (query[: found.start()] + query[found.end() :]).strip()
    return None, query


def _by_words(words: list[str], ids: tuple[str, ...], prefer: str | None) -> list[Hit]:
    index = _index(ids)
    subjects = subjects_of(words)
    strange = [word for word in subjects if not index.knows(word)]
    guesses = {w: guess for w in strange if (guess := _kind_of(w, ids) or index.nearest(w))}
    if len(strange) - len(guesses) / 2 >= max(2, len(subjects) / 2):
        return []
    found = index.search(words, guesses)
    hits = _hits(found, ids)
    if not found or prefer not in ids or len(ids) == 1:
        return hits
    # Its own index knows which words are rare in this ruleset.
    own = _index((prefer,)).search(words, guesses)
    own_hits = _hits(own, (prefer,))
    others = [hit for hit in hits if hit.ruleset != prefer]
    if max((one.share for one in own), default=0) >= _GOOD_ENOUGH * found[0].share:
        return own_hits + others
    return others[:1] + own_hits + others[1:]


def _hits(found: list[Scored], ids: tuple[str, ...]) -> list[Hit]:
    return [replace(_entries(ids)[one.place], weak=one.share <= 0.5) for one in found]


@cache
def _entries(ids: tuple[str, ...]) -> list[Hit]:
    return [Hit(one, entry) for one in ids for entry in contents(one)]


@cache
def _index(ids: tuple[str, ...]) -> RuleIndex:
    return RuleIndex([(hit.entry, _context(hit)) for hit in _entries(ids)])


def _context(hit: Hit) -> str:
    """An entry's lesser words, and what its tables call things."""
    texts = [hit.entry.words]
    for table in tables_of(hit.entry, hit.tables):
        texts += [table.title, *table.columns, *(row[0] for row in table.rows if table.columns)]
    return " ".join(dict.fromkeys(word for word in words_of(" ".join(texts)) if word.isalpha()))


def _kind_of(word: str, ids: tuple[str, ...]) -> str | None:
    """A question about an Exocet is one about a missile."""
    forms = (word, word.removesuffix("s"))
    return next((_kinds(one)[form] for one in ids for form in forms if form in _kinds(one)), None)


@cache
def _kinds(ruleset_id: str) -> dict[str, str]:
    cards = registry.ruleset(ruleset_id).cards(registry.tables(ruleset_id))
    return {
        word: words_of(card.kind)[-1]
        for card in cards
        for word in words_of(card.name)
        if word.isalpha() and len(word) > 2
    }


def _is_number(query: str) -> bool:
    typed = _SECTION.fullmatch(query.strip())
    return bool(typed and re.fullmatch(r"\d[\d.]*", typed[1]))


def _by_section(query: str, ids: list[str]) -> list[Hit]:
    """That section; or else those under it; or else the nearest above it."""
    typed = _SECTION.fullmatch(query.strip())
    if not typed:
        return []
    wanted = " ".join(typed[1].casefold().split())
    every = [(hit.entry.section.casefold(), hit) for hit in _entries(tuple(ids))]
    exact = [hit for section, hit in every if section == wanted]
    if not _is_number(query):
        return exact
    wanted = wanted.removesuffix(".0")
    under = [hit for section, hit in every if _is_within(section, wanted) and hit not in exact]
    above = [(-len(section), hit) for section, hit in every if _is_within(wanted, section)]
    return exact + under or [hit for _, hit in sorted(above, key=lambda pair: pair[0])]


def _is_within(section: str, outer: str) -> bool:
    """7.2 holds 7.21 and 7.2.1, but 1 does not hold 12."""
    rest = section.removeprefix(outer)
    return section.startswith(outer) and (outer.count(".") == 1 or not rest[:1].isdecimal())


def _starts(begun: list[str], hit: Hit) -> bool:
    words = hit.name_words
    return bool(begun) and all(any(word.startswith(start) for word in words) for start in begun)
