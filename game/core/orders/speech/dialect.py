"""How a ruleset says each intent of `phrases.toml` in its own verbs and on its own scale."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from game.core.errors import Refusal
from game.core.lookup.entries import Tables
from game.core.orders.speech.grammar import lacking
from game.core.view import Unit, View

_SLOT = re.compile(r"\{(\w+)\}")
_OPTIONAL = re.compile(r"\[([^\]]*)\]")
_SHADINGS = {
    "side",
    "rudder",
    "hard",
    "arm",
    "back",
    "closing",
    "by",
    "wait",
    "owner",
    "away",
    "moved",
    "opening",
}
"""Slots that only colour an order, which a ruleset may pass over."""


def fill(template: str, values: Mapping[str, object]) -> str:
    """`{name}` is a value, and a `[part]` vanishes unless all of its values are there."""

    def optional(found: re.Match[str]) -> str:
        return found[1] * all(name in values for name in _SLOT.findall(found[1]))

    if "[" in template:
        template = _OPTIONAL.sub(optional, template)
    return " ".join(template.format_map(values).split())


@dataclass(slots=True)
class Intent:
    """What one unit has been told, in no ruleset's terms."""

    name: str
    values: Mapping[str, str]
    """Each slot, written as the order language would have it."""
    unit: Unit
    view: View
    tables: Tables
    later: bool
    """It waits on a condition, a time or an earlier order."""
    used: set[str] = field(default_factory=set)
    """The slots that have been read. One that never is would be a part of the line ignored."""

    def __contains__(self, slot: str) -> bool:
        return slot in self.values

    def __getitem__(self, slot: str) -> str:
        self.used.add(slot)
        return self.values.get(slot, "")

    def number(self, slot: str) -> float:
        return float(self[slot].split()[0])

    def say(self, template: str, **more: object) -> str:
        self.used.update(_SLOT.findall(template))
        try:
            return fill(template, {**self.values, **more})
        except KeyError as missing:
            raise Refusal(f"In these rules that order needs a {missing.args[0]}.") from None

    def waive(self, *slots: str) -> bool:
        """These make no difference in this ruleset, as the note will say. True if any was given."""
        self.used.update(slots)
        return any(slot in self for slot in slots)

    def with_values(self, **values: str) -> "Intent":
        return replace(self, values={**self.values, **values})


@dataclass(frozen=True, slots=True)
class Choice:
    """Orders that could carry out an intent. The first that the staff accepts is taken."""

    orders: tuple[str, ...]
    note: str = ""
    """For the receipt: how the words were put on this ruleset's scale."""
    question: str = ""
    """Asked if more than one is accepted."""
    objection: str = ""
    """Why it cannot be done as said. The orders are then only offered."""


def noted(order: str, note: str) -> Choice:
    return Choice((order,), note)


def first_of(*orders: str) -> Choice:
    return Choice(orders)


def ask(question: str, *orders: str) -> Choice:
    return Choice(orders, question=question)


def offer(objection: str, *orders: str) -> Choice:
    return Choice(orders, objection=objection)


Rendering = str | Choice | Callable[[Intent], str | Choice]
"""A template for `fill`, a choice of templates, or a function that gives finished orders."""


@dataclass(frozen=True)
class Dialect:
    orders: Mapping[str, Rendering] = field(default_factory=dict)
    phrases: Path | None = None
    """A file of phrases for the orders that only this ruleset has."""
    kinds: Callable[[Tables, Unit], Collection[str]] = lambda tables, unit: ()
    """The `kind`s of `words.toml` that a unit is, beyond those in its description."""
    word_for_class: Callable[[Tables, str], str] = lambda tables, name: ""
    """What a report would call a ship of the class with this squashed name."""
    performers: Callable[[Intent], list[Unit]] = lambda intent: [intent.unit]
    """Who carries out an intent that is addressed to a unit, as a carrier's planes do."""
    weapons_meant: Callable[[Intent], list[str]] = lambda intent: [intent["weapon"]]
    """The unit's stores that an intent's `weapon` stands for."""
    destructive: frozenset[str] = frozenset()
    """Verbs that no hint may suggest."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """What a menu calls a verb whose opening words would not say what it does."""
    unshared: frozenset[str] = frozenset()
    """Kinds of name that mean nothing in a line for a unit that has none of them."""
    fires_within: bool = False
    """An attack can be given a range inside which to fire, and so needs no condition."""
    steering_launches: bool = False
    """An aircraft on deck takes off when it is given a course or a task."""

    twilight: Callable[[Tables, View], tuple[float, float]] = lambda tables, view: (6, 18)
    """The hours of dawn and dusk. These are house values, for rules that have no night."""

    def render(self, intent: Intent) -> Choice:
        choice = rendered(self.orders.get(intent.name, self._nearest), intent)
        unused = [v for slot, v in intent.values.items() if slot not in intent.used | _SHADINGS]
        if unused and not choice.objection:
            return replace(
                choice, objection=f"These rules have no place for “{unused[0]}” in that."
            )
        return choice

    def _nearest(self, intent: Intent) -> Choice:
        """For an intent that the ruleset has no order of its own for."""
        subject, near = lacking(intent.name)
        found = []
        for name in (name for name in near if name in self.orders):
            with suppress(Refusal):
                found.append(rendered(self.orders[name], replace(intent, name=name)))
        if found and not subject:
            return found[0]
        orders = (order for choice in found for order in choice.orders[:1] if order)
        return offer(f"These rules have no {subject or 'such order'}.", *orders)


def rendered(how: Rendering, intent: Intent) -> Choice:
    if isinstance(how, Choice):
        return replace(how, orders=tuple(map(intent.say, how.orders)))
    return as_choice(intent.say(how) if isinstance(how, str) else how(intent))


def as_choice(made: str | Choice) -> Choice:
    return Choice((made,)) if isinstance(made, str) else made
