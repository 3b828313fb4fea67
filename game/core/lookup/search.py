"""Finds rule entries by section, title, abbreviation, misspelling or a plain question."""

import re
from dataclasses import dataclass
from functools import cache

from game.core import registry
from game.core.lookup.index import RuleIndex, corrections
from game.core.lookup.words import words_of
from game.core.reference import RuleEntry
from game.core.text import squash

MAX_WORDS = 24
_PREFERRED = 2.0
"""Another ruleset's entry must fit this many times better to come before the preferred one's."""
_SECTION = re.compile(r"(?:(?:rule|section|sec\.?|case|§)\s*)?(\S+?)[.?]?", re.IGNORECASE)


@dataclass(frozen=True)
class Hit:
    ruleset: str
    entry: RuleEntry


def find_rules(query: str, only: str | None = None, prefer: str | None = None) -> list[Hit]:
    """The best first, and none if nothing fits. A ruleset's name in the query is a preference."""
    ids = [only] if only else list(registry.rulesets())
    named, rest = split_ruleset(query)
    if named not in ids or not rest:
        named, rest = None, query
    if hits := _by_section(rest, [named] if named else ids):
        return sorted(hits, key=lambda hit: hit.ruleset != prefer)
    if _is_number(rest):
        return []
    indexes = [_index(one) for one in ids]
    words = words_of(rest)[:MAX_WORDS]
    spelling = corrections(words, indexes)
    ranked = [
        (found.score * (_PREFERRED if one == (named or prefer) else 1), Hit(one, found.entry))
        for one, index in zip(ids, indexes, strict=True)
        for found in index.search(words, spelling)
    ]
    return [hit for _, hit in sorted(ranked, key=lambda pair: -pair[0])]


def suggest_rules(typed: str, only: str | None = None, prefer: str | None = None) -> list[Hit]:
    """For a query that is still being typed, whose last word may be cut short."""
    ids = [only] if only else sorted(registry.rulesets(), key=lambda one: one != prefer)
    begun = words_of(typed)
    hits = [
        Hit(one, entry)
        for one in ids
        for entry in contents(one)
        if entry.section.casefold().startswith(typed.strip().casefold())
        or (not _is_number(typed) and _starts(begun, [entry.title, *entry.keywords]))
    ]
    found = find_rules(typed, only, prefer)
    fitting = [hit for hit in found if hit in hits]
    return list({(h.ruleset, h.entry.section): h for h in (*fitting, *hits, *found)}.values())


def entry_at(ruleset_id: str, section: str) -> RuleEntry | None:
    return next((e for e in registry.rule_entries(ruleset_id) if e.section == section), None)


def contents(ruleset_id: str) -> list[RuleEntry]:
    """By chapter. Within one, the books number as decimals do or as outlines do."""
    entries = registry.rule_entries(ruleset_id)
    outline = any(entry.section.count(".") > 1 for entry in entries)

    def place(entry: RuleEntry) -> list[str]:
        parts = re.split(r"(\d+)", entry.section, maxsplit=0 if outline else 1)
        return [part.zfill(4) if part.isdecimal() else part for part in parts]

    return sorted(entries, key=place)


def ruleset_named(typed: str) -> str:
    """A ruleset's id, from its id or its title."""
    for one in registry.rulesets().values():
        if squash(typed) in (one.id, squash(one.title)):
            return one.id
    return registry.ruleset(typed).id


def split_ruleset(query: str) -> tuple[str | None, str]:
    """The ruleset named at the start of a query or after a last "in", and the rest."""
    for one in registry.rulesets().values():
        for name in (one.title, one.id):
            spelt = r"\W*".join(words_of(name))
            for pattern in (rf"^\W*(?:in )?{spelt}(?:[\s:,!/]+|$)", rf"\s+in {spelt}\W*$"):
                if found := re.search(pattern, query, re.IGNORECASE):
                    return one.id, (query[: found.start()] + query[found.end() :]).strip()
    return None, query


@cache
def _index(ruleset_id: str) -> RuleIndex:
    return RuleIndex(contents(ruleset_id))


def _is_number(query: str) -> bool:
    typed = _SECTION.fullmatch(query.strip())
    return bool(typed and re.fullmatch(r"\d[\d.]*", typed[1]))


def _by_section(query: str, ids: list[str]) -> list[Hit]:
    """That section; or else those under it; or else the nearest above it."""
    typed = _SECTION.fullmatch(query.strip())
    if not typed:
        return []
    wanted = typed[1].casefold()
    every = [(e.section.casefold(), Hit(one, e)) for one in ids for e in _index(one).entries]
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


def _starts(begun: list[str], names: list[str]) -> bool:
    words = words_of(" ".join(names))
    return bool(begun) and all(any(word.startswith(start) for word in words) for start in begun)
