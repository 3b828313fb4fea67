"""The tables and data cards that a look-up reads: a game's own, or else those shipped."""

from dataclasses import dataclass, field
from functools import cache, cached_property

from rapidfuzz import fuzz

from game.core import registry
from game.core.common.text import squash
from game.core.lookup.entries import Card, Tables
from game.core.lookup.real_classes import with_checks
from game.core.lookup.search import Hit, split_ruleset
from game.core.lookup.words import words_of

_NEAR = 78
_HOLDS = 101
_OWN_FIGURES = "These are this game's own figures, and are not checked against a public source."


@dataclass(frozen=True)
class Listed:
    ruleset: str
    card: Card

    @property
    def key(self) -> str:
        """A query that finds this card first."""
        return f"{self.ruleset}: {self.card.name} ({self.card.kind})"


@dataclass(frozen=True, eq=False)
class GameData:
    prefer: str | None = None
    changed: Tables | None = field(default=None, repr=False)
    """The preferred ruleset's tables, where a game's differ from those shipped."""

    def is_changed(self, ruleset_id: str) -> bool:
        return self.changed is not None and ruleset_id == self.prefer

    def tables(self, ruleset_id: str) -> Tables:
        if self.changed is not None and ruleset_id == self.prefer:
            return self.changed
        return registry.tables(ruleset_id)

    def tables_for(self, hit: Hit) -> Tables:
        """At least those that an entry shows."""
        return self.tables(hit.ruleset) if self.is_changed(hit.ruleset) else hit.tables

    def rulesets(self, only: str | None = None) -> list[str]:
        return [only] if only else sorted(registry.ids(), key=lambda one: one != self.prefer)

    def cards(self, only: str | None = None) -> list[Listed]:
        return [
            listed
            for one in self.rulesets(only)
            for listed in (self._changed_cards if self.is_changed(one) else _shipped_cards(one))
        ]

    def find_cards(self, query: str, only: str | None = None) -> list[Listed]:
        """The best first: by whole name, by the starts of words, or else by a near spelling."""
        cards = self.cards(only)
        if exact := [listed for listed in cards if listed.key == query]:
            return exact
        # "Harpoon Block 1C" is a missile, and "harpoon Perry" a ruleset and a frigate.
        named, rest = split_ruleset(query)
        within = [listed for listed in cards if listed.ruleset == named and rest]
        ranked = [(_fit(query, listed.card), listed) for listed in cards]
        ranked += [(_fit(rest, listed.card) - 1, listed) for listed in within]
        least = _HOLDS if any(fit >= _HOLDS for fit, _ in ranked) else _NEAR
        ranked = [(fit, listed) for fit, listed in ranked if fit >= least]
        ranked.sort(key=lambda pair: (pair[1].ruleset != self.prefer, -pair[0]))
        return list({listed.key: listed for _, listed in ranked}.values())

    @cached_property
    def _changed_cards(self) -> list[Listed]:
        """A card keeps its checks only if it is still the shipped one."""
        ruleset_id = self.prefer or ""
        shipped = {(one.card.name, one.card.kind): one for one in _shipped_cards(ruleset_id)}
        listed = []
        for card in registry.ruleset(ruleset_id).cards(self.changed or {}):
            twin = shipped.get((card.name, card.kind))
            if twin is None or (twin.card.lines, twin.card.source) != (card.lines, card.source):
                twin = Listed(ruleset_id, card.model_copy(update={"notes": [_OWN_FIGURES]}))
            listed.append(twin)
        return listed


@cache
def _shipped_cards(ruleset_id: str) -> list[Listed]:
    cards = registry.ruleset(ruleset_id).cards(registry.tables(ruleset_id))
    return [Listed(ruleset_id, with_checks(ruleset_id, card)) for card in cards]


def _fit(query: str, card: Card) -> float:
    """Over 100 if the card holds what was typed, and up to 100 for a near spelling."""
    typed, name = squash(query), squash(card.name)
    if not typed:
        return 0
    likeness = fuzz.ratio(typed, name)
    words, asked = words_of(card.name), words_of(query)
    if typed in (name, name + squash(card.kind)):
        # Seawolf and Sea Wolf differ only in a space.
        return 500 + 2 * (query.strip().casefold() == card.name.casefold())
    if all(word in words for word in asked):
        return 300 + likeness
    if any(squash("".join(words[at:])).startswith(typed) for at in range(len(words))):
        return 200 + likeness
    described = words + words_of(card.kind)
    if all(any(word.startswith(start) for word in described) for start in asked):
        return 102 + likeness
    return max(likeness, *(fuzz.ratio(typed, word) - 1 for word in described))
