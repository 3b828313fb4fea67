"""A side's questions about its own battle: what are my chances, and why did that happen?"""

import re

from bot.referee.games.briefings import view_for
from bot.referee.model.callers import Caller
from bot.referee.model.errors import Refusal, quoted
from bot.referee.model.messages import Choice, Message, choices
from bot.referee.reports import intelligence
from bot.referee.reports.reference import OTHERS_SHOWN, lookup_context
from bot.referee.store.backend import UseCases
from bot.referee.store.fog import fog_has_lifted
from bot.referee.store.history import result_of
from bot.referee.store.open_game import OpenGame
from bot.referee.store.search import Prefer
from bot.referee.store.text_commands import game_command
from game.core.knowledge.events import EventKind, Step, Workings
from game.core.lookup.chances import chances
from game.core.lookup.search import section_on_sensor
from game.core.orders.book import with_orders
from game.core.view import PUBLIC, TRUTH, View
from renders import reference as texts
from renders.markup import join_sections
from renders.report import numbered_event, write_folded
from storage.kinds import Role

_SO_FAR = "That is all that your side may know. Any hidden workings are shown after the game."
_SIGHTINGS = (EventKind.CONTACT, EventKind.REGAINED, EventKind.IDENTIFIED)
_WITHHELD = Workings(
    steps=[
        Step(
            label="Any roll behind a contact",
            value="shown after the game, as an umpire can plant false ones",
        )
    ]
)


class Explanations(UseCases):
    def chances(self, caller: Caller, unit: str, track: str) -> Message:
        """One's own unit against a track, from the side's view alone."""
        with self.backend.read_for(caller, Prefer.PLAY) as game:
            return chances_at(game, unit, track)

    def why(self, caller: Caller, number: int | str, turn: int | None = None) -> Message:
        """The rule, modifiers and roll behind a numbered event of a report."""
        with self.backend.read_for(caller) as game:
            return why(game, number, turn)

    def event_choices(self, caller: Caller, typed: str, turn: int | None = None) -> list[Choice]:
        with self.backend.read_for(caller) as game:
            events = _reported(game, turn).events
        return choices((Choice(f"({n}) {e.text}", str(n)) for n, e in enumerate(events, 1)), typed)

    def unit_choices(self, caller: Caller, typed: str) -> list[Choice]:
        with self.backend.read_for(caller, Prefer.PLAY) as game:
            units = _own_view(game).commandable
        return choices((Choice(unit.name, unit.name) for unit in units), typed)

    def track_choices(self, caller: Caller, typed: str) -> list[Choice]:
        with self.backend.read_for(caller, Prefer.PLAY) as game:
            contacts = _own_view(game).contacts
        offered = (Choice(f"{c.label} {c.last.description}".strip(), c.track) for c in contacts)
        return choices(offered, typed)


@game_command(r"odds (?P<unit>[^:]{1,80}?) (?:against|vs?\.?) (?P<track>[^:]{1,80}?)")
def chances_at(game: OpenGame, unit: str, track: str) -> Message:
    view = _own_view(game)
    own, contact, steps = chances(game.history.match.staff, view, unit, track)
    return _with_rules(
        game, texts.write_chances(view, own, contact, steps), [step.rule for step in steps]
    )


@game_command(r"why \(?(?P<typed>\d{1,6})\+?\)?(?: turn (?P<turn>\d{1,6}))?\??")
def why(game: OpenGame, typed: int | str, turn: int | None = None) -> Message:
    view = _reported(game, turn)
    digits = str(typed).strip().lstrip("(#").partition(")")[0].rstrip("+")
    number = int(digits) if digits.isdecimal() and len(digits) < 7 else 0
    event = numbered_event(view, number)
    if event is None:
        has = f"has events 1 to {len(view.events)}" if view.events else "has no events"
        raise Refusal(
            f"There is no event {quoted(str(typed))}: the report of turn {view.turn} of "
            f"{game.name} {has}. Give the turn too for an earlier report."
        )
    workings, note = event.workings, ""
    if view.viewpoint != TRUTH:
        # The note never depends on whether anything is hidden: that would be a secret itself.
        if fog_has_lifted(game):
            if hidden := _in_full(game, view, number):
                shown = {name: part for name, part in hidden if part not in (None, "", [])}
                workings = (workings or hidden).model_copy(update=shown)
        elif event.kind in _SIGHTINGS and _may_be_planted(game):
            rule = _rule_by_sensor(view, event.text)
            event, workings = event.model_copy(update={"rule": rule}), _WITHHELD
        else:
            note = _SO_FAR
    sections = [step.rule for step in workings.steps] if workings else []
    text = texts.write_why(view, number, event, workings, note)
    text = join_sections(text, write_folded(view, number))
    return _with_rules(game, text, [event.rule, *sections])


def _may_be_planted(game: OpenGame) -> bool:
    """Every local game has the host as its umpire, but one who plays alone deceives nobody."""
    umpired = any(seat.role == Role.UMPIRE for seat in game.every_seat)
    return umpired and not (game.is_local and len(game.manned) < 2)


def _rule_by_sensor(view: View, text: str) -> str:
    """From the report's own words, which end with the sensor in brackets."""
    sensor = re.search(r"([^(,]+)\)\.$", text)
    return section_on_sensor(view.ruleset, sensor[1] if sensor else "")


def _reported(game: OpenGame, turn: int | None) -> View:
    view = intelligence.report(game, turn).view
    assert view is not None
    return view


def _own_view(game: OpenGame) -> View:
    seat = game.as_player()
    game.must_have_begun()
    return with_orders(view_for(game, seat), game.history.pending(seat.viewpoint))


def _in_full(game: OpenGame, view: View, number: int) -> Workings | None:
    """A sleeper's report spans several turns, and may hold the same words more than once."""
    event = view.events[number - 1]
    later_twins = view.events[number:].count(event)
    for turn in range(view.turn, -1, -1):
        result = result_of(game.history.turn(turn))
        for entry in reversed(result.log):
            heard = entry.public if view.viewpoint == PUBLIC else view.viewpoint in entry.audience
            if heard and entry.event == event:
                if not later_twins:
                    return entry.full_workings
                later_twins -= 1
        if result.state.time_s < view.since_s:
            break
    return None


def _with_rules(game: OpenGame, text: str, sections: list[str]) -> Message:
    """With buttons to the rules cited, and never one that would post a side's secrets."""
    ruleset_id = game.history.match.ruleset.id
    links = lookup_context(game).links(texts.cited(ruleset_id, sections)[:OTHERS_SHOWN], ruleset_id)
    return Message(f"{game.name}\n{text}", buttons=tuple(links)).fitted()
