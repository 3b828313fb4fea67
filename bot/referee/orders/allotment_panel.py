"""Allotting ships by tapping. Each pick is a line that the allotment's own reader accepts."""

from collections.abc import Iterator
from dataclasses import replace

from bot.referee.games.stored_campaign import campaign_at
from bot.referee.model.buttons import OpenAllotment, Reply, TurnAction
from bot.referee.model.callers import Caller
from bot.referee.model.errors import Refusal
from bot.referee.model.messages import MOST_OPTIONS, Menu, Message, literal
from bot.referee.orders import allotments, intake
from bot.referee.store.backend import UseCases
from bot.referee.store.open_game import OpenGame
from bot.referee.store.presses import on_press
from bot.referee.store.search import Prefer
from game.core.campaign.allotment import AllotmentContext
from game.core.campaign.progress import Ship
from game.core.campaign.reading import read_wishes
from renders.campaign import write_fleet
from renders.markup import code_block, join_sections

_PROMPTS = {"send": "Send", "hold": "Hold back", "repair": "Repair", "reload": "Reload"}
_RESET = "reset"


class Allot(TurnAction, verb="allot"):
    """With no duty it only shows the page."""

    reply = Reply.REPLACE
    page: int = 0
    duty: str = ""
    ships: str = ""
    """Places in the side's own fleet, with commas between."""


class AllotmentPanel(UseCases):
    def open(self, caller: Caller) -> Message:
        with self.backend.read_for(caller, Prefer.PLAY) as game:
            return _panel(game, 0, "This plan stands unless you change it.")

    @on_press(OpenAllotment)
    def _open_pressed(self, caller: Caller, _: OpenAllotment) -> Message:
        return self.open(caller)

    @on_press(Allot)
    def _picked(self, caller: Caller, pressed: Allot) -> Message:
        with self.backend.write_for(caller, Prefer.PLAY) as game:
            context = _context(game)
            if pressed.moment != game.moment:
                return _panel(game, 0, "That was for an earlier battle, so nothing was taken.")
            picked = [
                s for n, s in enumerate(context.fleet.ships) if str(n) in pressed.ships.split(",")
            ]
            lines = [_RESET] if pressed.duty == _RESET else [_line(pressed.duty, s) for s in picked]
            if not lines:
                return _panel(game, pressed.page)
            if refused := read_wishes(context, "\n".join(lines)).refused:
                return _panel(game, pressed.page, f"Nothing was taken. {literal(refused[0][1])}")
            allotments.take(game, "\n".join(lines))
            return _panel(game, pressed.page, f"-# You could have typed:\n{code_block(lines)}")


def _context(game: OpenGame) -> AllotmentContext:
    side, campaign = str(game.as_commander().side), campaign_at(game)
    if not game.between_battles:
        raise Refusal("That allotment is closed. `/campaign status` shows where things stand.")
    return campaign.runner.allotment_context(campaign.progress, side)


def _panel(game: OpenGame, page: int, note: str = "") -> Message:
    context, seat = _context(game), game.as_player()
    at = Allot(game.row.id, *game.moment, page)
    offered = {duty: list(_offered(context, duty)) for duty in _PROMPTS}
    menus = []
    for duty, ships in offered.items():
        options = tuple(
            replace(at, duty=duty, ships=str(place)).button(ship.name, detail=_condition(ship))
            for place, ship in ships[page * MOST_OPTIONS :][:MOST_OPTIONS]
        )
        if options:
            menus.append(Menu(_PROMPTS[duty], options, most=_room(context, duty)))
    footer, ready = intake.readiness(game, seat)
    buttons = [*ready, replace(at, duty=_RESET).button("Staff's plan")]
    pages = -(-max(map(len, offered.values())) // MOST_OPTIONS)
    if pages > 1 or page:
        buttons.append(replace(at, page=page + 1 if page + 1 < pages else 0).button("More ships"))
    [squadron] = campaign_at(game).known_to(seat).squadrons
    text = join_sections(game.name, note, write_fleet(squadron))
    return Message(text, buttons=tuple(buttons), menus=tuple(menus)).fitted(footer)


def _offered(context: AllotmentContext, duty: str) -> Iterator[tuple[int, Ship]]:
    """The ships for which that order would be accepted, and would change the plan."""
    plan = context.allot()
    for place, ship in enumerate(context.fleet.ships):
        reading = read_wishes(context, _line(duty, ship))
        if not reading.refused and context.allot(reading.wishes) != plan:
            yield place, ship


def _room(context: AllotmentContext, duty: str) -> int:
    """How many can be picked at once. Reloads go one by one, as each draws on the stock."""
    most = {"send": context.most, "repair": context.navy.yard, "reload": 1}.get(duty)
    named = sum(given == duty for given in context.fleet.wishes.duties.values())
    return MOST_OPTIONS if most is None else max(1, most - named)


def _line(duty: str, ship: Ship) -> str:
    return f"{duty} {ship.name}"


def _condition(ship: Ship) -> str:
    return ship.unit_class + f", damage {ship.damage} of {ship.hull}" * bool(ship.damage)
