"""Rules, data cards, calculators and dice. None needs a game, but each reads the caller's own."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import lru_cache
from hashlib import sha256

from bot.referee.model.buttons import MAX_ACTION, GameAction, Reply
from bot.referee.model.callers import LOCAL, MAIL, Caller
from bot.referee.model.errors import Refusal, passing_on_refusals, quoted
from bot.referee.model.messages import MAX_TEXT, Button, Choice, Message, choices, literal
from bot.referee.store.backend import UseCases
from bot.referee.store.open_game import OpenGame
from bot.referee.store.presses import on_press
from bot.referee.store.search import NoGame, WhichGame
from bot.referee.store.text_commands import game_command, text_command
from game.core import registry
from game.core.common.dice import Dice
from game.core.common.text import shorten
from game.core.lookup import calculating, rolling, search
from game.core.lookup.calculating import Offered, say_value
from game.core.lookup.game_data import GameData, Listed
from game.core.lookup.search import Hit
from game.core.match import Match
from renders import reference as texts

OTHERS_SHOWN = 3
_MOST_LINKS = 5
PAGE = MAX_TEXT - 150


class Topic(StrEnum):
    RULE = auto()
    CARD = auto()
    ODDS = auto()
    CONTENTS = auto()
    CALCULATORS = auto()


class LookUp(GameAction, verb="look"):
    topic: Topic
    page: int
    ruleset: str
    key: str

    @property
    def game(self) -> int | None:
        return self.game_id or None


class PostToChannel(LookUp, verb="post"):
    reply = Reply.PUBLIC


@dataclass(frozen=True)
class LookupContext:
    """Where a look-up is made: with which tables, and what its answer can offer."""

    game_data: GameData
    game_id: int = 0
    """Only if the tables are that game's own. Its buttons then work only for those at the game."""
    game_name: str = ""
    has_buttons: bool = True
    can_post: bool = False

    def button(self, label: str, topic: Topic, ruleset: str, key: str, page: int = 0) -> Button:
        return LookUp(self.game_id, topic, page, ruleset, key).button(label)

    def answer(
        self,
        blocks: Sequence[str],
        address: tuple[Topic, str, str],
        page: int = 0,
        links: Sequence[Button] = (),
    ) -> Message:
        """`address` is the kind of thing shown, its ruleset and its key."""
        kind, ruleset_id, key = address
        own = self.game_data.is_changed(ruleset_id)
        footer = f"-# With the tables of {self.game_name}, which are its own." if own else ""
        if not self.has_buttons:
            return Message("\n\n".join(blocks)).fitted(footer)
        pages = texts.paged(blocks, PAGE)
        page = min(page, len(pages) - 1)
        offered = list(links)
        if self.can_post:
            offered.append(
                PostToChannel(self.game_id, kind, page, ruleset_id, key).button("Post to channel")
            )
        if page + 1 < len(pages):
            label = f"More ({page + 2} of {len(pages)})"
            offered.insert(0, self.button(label, kind, ruleset_id, key, page=page + 1))
        fitting = tuple(b for b in offered if len(b.action) <= MAX_ACTION and b.action.isascii())
        if page + 1 < len(pages) and offered[0] not in fitting:
            return Message("\n\n".join(blocks), buttons=fitting).fitted(footer)
        return Message(pages[page], buttons=fitting).fitted(footer)

    def links(self, hits: Sequence[Hit], within: str | None) -> list[Button]:
        return [
            self.button(
                shorten(texts.rule_name(hit, within), 50),
                Topic.RULE,
                hit.ruleset,
                hit.entry.section,
            )
            for hit in hits
        ]


class Reference(UseCases):
    def rule(self, caller: Caller, query: str = "", ruleset: str | None = None) -> Message:
        """The entry that fits best, with the runners-up. A ruleset alone lists its entries."""
        with passing_on_refusals():
            return rule(self.context(caller), query, ruleset)

    @text_command(r"unit (?P<name>[^:]+)")
    def unit(self, caller: Caller, name: str, ruleset: str | None = None) -> Message:
        """A card from the catalogue. It knows nothing of any unit in play."""
        with passing_on_refusals():
            return unit(self.context(caller), name, ruleset)

    @text_command(r"odds(?: (?P<calculator>[\w/-]+)(?: (?P<values>.*=.*))?)?")
    def odds(self, caller: Caller, calculator: str | None = None, values: str = "") -> Message:
        """A calculator's steps. With none, or a ruleset alone, the list of them."""
        with passing_on_refusals():
            return odds(self.context(caller), calculator or "", values)

    def roll(self, typed: str, purpose: str = "") -> Message:
        """For all to see. These dice have nothing to do with any game's."""
        with passing_on_refusals():
            throws = rolling.roll(typed, Dice(secrets.token_hex(32)))
        head = f"-# {literal(shorten(' '.join(purpose.split()), 100))}\n" * bool(purpose.strip())
        return Message(head + texts.write_throws(throws)).fitted()

    @on_press(LookUp, PostToChannel)
    def _link_pressed(self, caller: Caller, pressed: LookUp) -> Message:
        found = self.context(caller) if caller.game else LookupContext(GameData())
        is_public = pressed.reply is Reply.PUBLIC
        can_post = caller.place is not None and not is_public
        context = replace(found, has_buttons=True, can_post=can_post)
        with passing_on_refusals():
            shown = _at(context, pressed.topic, pressed.ruleset, pressed.key, pressed.page)
        if shown is None:
            raise Refusal("That entry has changed since. Please look it up again.")
        return shown.fitted(f"-# Posted by {literal(caller.person.name[:40])}" * is_public)

    def context(self, caller: Caller) -> LookupContext:
        has_buttons, can_post = caller.person.door not in (MAIL, LOCAL), caller.place is not None
        try:
            with self.backend.read_for(caller) as game:
                return lookup_context(game, has_buttons, can_post)
        except (NoGame, WhichGame):
            return LookupContext(GameData(), has_buttons=has_buttons, can_post=can_post)

    def ruleset_choices(self, typed: str) -> list[Choice]:
        return choices((Choice(one.title, one.id) for one in registry.rulesets().values()), typed)

    def rule_choices(self, caller: Caller, typed: str, ruleset: str | None = None) -> list[Choice]:
        with passing_on_refusals():
            hits = search.suggest_rules(
                typed, _only(ruleset), self.context(caller).game_data.prefer
            )
        return [Choice(texts.rule_name(h), h.key) for h in hits[:25]]

    def unit_choices(self, caller: Caller, typed: str, ruleset: str | None = None) -> list[Choice]:
        with passing_on_refusals():
            game_data, only = self.context(caller).game_data, _only(ruleset)
            found = game_data.find_cards(typed, only) if typed.strip() else game_data.cards(only)
        return [Choice(texts.card_name(listed), listed.key) for listed in found[:25]]

    def calculator_choices(self, caller: Caller, typed: str) -> list[Choice]:
        offered = calculating.calculators(self.context(caller).game_data)
        named = (
            Choice(f"{o.calculator.title} ({texts.title_of(o.ruleset)})", o.key) for o in offered
        )
        return choices(named, typed)

    def value_choices(self, caller: Caller, calculator: str, typed: str) -> list[Choice]:
        """A picked suggestion replaces the text with its label, so the two are the same."""
        with passing_on_refusals():
            offered = calculating.calculator_named(self.context(caller).game_data, calculator)
        completed = calculating.completions(offered.calculator, typed)
        return [Choice(text, text) for text in completed if len(text) <= 100][:25]


def lookup_context(
    game: OpenGame, has_buttons: bool = True, can_post: bool = False
) -> LookupContext:
    game_data = _game_data_of(game.history.match)
    game_id = game.row.id if game_data.changed is not None else 0
    return LookupContext(game_data, game_id, game.name, has_buttons, can_post)


@game_command(r"rule (?P<query>[^:]{1,200})")
def _rule_typed(game: OpenGame, query: str) -> Message:
    return rule(lookup_context(game), query)


def rule(context: LookupContext, query: str, ruleset: str | None = None) -> Message:
    named, rest = search.split_ruleset(query)
    only = _only(ruleset)
    if not rest.strip():
        if listed := only or named or context.game_data.prefer:
            return _contents(context, listed)
        books = registry.rulesets().values()
        return Message(
            "Give a section number, a few words or a question. I know the rules of "
            f"{literal(', '.join(one.title for one in books))}.",
            buttons=tuple(
                context.button(b.title, Topic.CONTENTS, b.id, "")
                for b in books
                if context.has_buttons
            ),
        )
    hits = search.find_rules(query, only, context.game_data.prefer)
    if not hits:
        among = f" of {literal(texts.title_of(only))}" if only else ""
        raise Refusal(
            f"No rule{among} fits {quoted(query)}. Try other words, or a section number. "
            "A ruleset's name alone lists its rules."
        )
    return _rule(context, hits[0], others=hits[1 : 1 + OTHERS_SHOWN])


def unit(context: LookupContext, name: str, ruleset: str | None = None) -> Message:
    found = context.game_data.find_cards(name, _only(ruleset))
    if not found:
        raise Refusal(
            f"The catalogue has nothing like {quoted(name)}. Give the name of a class, aircraft, "
            "sensor or weapon, or a kind such as submarine."
        )
    return _card(context, found[0], others=found[1:])


def odds(context: LookupContext, calculator: str, values: str) -> Message:
    named, rest = search.split_ruleset(calculator)
    if rest.strip():
        return _worked(context, calculating.calculator_named(context.game_data, calculator), values)
    if values.strip():
        raise Refusal("Choose a calculator for those values. `/odds` alone lists them.")
    return _calculators(context, named or context.game_data.prefer or "")


def _at(
    context: LookupContext, kind: Topic, ruleset_id: str, key: str, page: int
) -> Message | None:
    match kind:
        case Topic.RULE:
            entry = search.entry_at(ruleset_id, key)
            return _rule(context, Hit(ruleset_id, entry), page) if entry else None
        case Topic.CARD:
            cards = [one for one in context.game_data.cards(ruleset_id) if _digest(one) == key]
            return _card(context, cards[0], page) if cards else None
        case Topic.ODDS:
            name, _, values = key.partition(":")
            offered = calculating.calculator_named(context.game_data, name, ruleset_id)
            return _worked(context, offered, values, page)
        case Topic.CONTENTS:
            return _contents(context, ruleset_id, page)
        case Topic.CALCULATORS:
            return _calculators(context, ruleset_id, page)


def _rule(context: LookupContext, hit: Hit, page: int = 0, others: Sequence[Hit] = ()) -> Message:
    blocks = texts.write_rule(hit, context.game_data.tables(hit.ruleset), others)
    linked = [*others, *(one for one in texts.related_to(hit) if one not in others)]
    links = context.links(linked[:_MOST_LINKS], hit.ruleset) + [
        context.button(f"Odds: {name}", Topic.ODDS, hit.ruleset, name)
        for name in hit.entry.calculators[:OTHERS_SHOWN]
    ]
    return context.answer(
        blocks, (Topic.RULE, hit.ruleset, hit.entry.section), page, [] if page else links
    )


def _card(
    context: LookupContext, listed: Listed, page: int = 0, others: Sequence[Listed] = ()
) -> Message:
    links = [
        context.button(
            texts.card_name(other, listed.ruleset), Topic.CARD, other.ruleset, _digest(other)
        )
        for other in others[:OTHERS_SHOWN]
    ]
    address: tuple[Topic, str, str] = (Topic.CARD, listed.ruleset, _digest(listed))
    return context.answer(texts.write_card(listed, others), address, page, links)


def _worked(context: LookupContext, offered: Offered, values: str, page: int = 0) -> Message:
    worked = calculating.calculate(context.game_data, offered, values)
    given = " ".join(f"{key}={say_value(value)}" for key, value in worked.given.items())
    sections = [offered.calculator.rule, *(step.rule for step in worked.steps)]
    links = context.links(texts.cited(offered.ruleset, sections)[:OTHERS_SHOWN], offered.ruleset)
    address: tuple[Topic, str, str] = (
        Topic.ODDS,
        offered.ruleset,
        f"{offered.calculator.name}:{given}",
    )
    return context.answer(texts.write_worked(worked), address, page, links)


def _contents(context: LookupContext, ruleset_id: str, page: int = 0) -> Message:
    return context.answer(texts.write_contents(ruleset_id), (Topic.CONTENTS, ruleset_id, ""), page)


def _calculators(context: LookupContext, ruleset_id: str, page: int = 0) -> Message:
    how = (
        "Choose a calculator to see its keys, then give values as key=value. In a game, give one "
        "of your units and a track instead."
    )
    listed = texts.write_calculators(calculating.calculators(context.game_data, ruleset_id or None))
    return context.answer([how, *listed], (Topic.CALCULATORS, ruleset_id, ""), page)


def _only(ruleset: str | None) -> str | None:
    return search.ruleset_named(ruleset) if ruleset else None


def _digest(listed: Listed) -> str:
    return sha256(listed.key.encode()).hexdigest()[:12]


@lru_cache(maxsize=32)
def _game_data_of(match: Match) -> GameData:
    ruleset_id, tables = match.ruleset.id, match.tables
    return GameData(ruleset_id, None if tables == registry.tables(ruleset_id) else tables)
