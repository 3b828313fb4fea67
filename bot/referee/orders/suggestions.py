"""The staff's proposed orders. They are worked out afresh from the view, so nothing is stored."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.referee.games.briefings import may_order, view_for
from bot.referee.model.buttons import Moment, Suggest, TurnAction
from bot.referee.model.callers import Caller
from bot.referee.model.errors import Refusal
from bot.referee.model.messages import Message, literal
from bot.referee.orders import intake
from bot.referee.store.backend import UseCases
from bot.referee.store.open_game import OpenGame
from bot.referee.store.presses import on_press
from bot.referee.store.search import Prefer
from bot.referee.store.text_commands import game_command, text_command
from bot.referee.worker.drawing import as_one
from bot.referee.worker.packed import state_from
from game.core.opponent.mind import Advice

_MOST_BUTTONS = 19
_NUMBERS = r"\d{1,3}(?:(?:[ ,&]|and)+\d{1,3}){0,60}"


class Accept(TurnAction, verb="take"):
    number: int = 0
    """0 for all of them."""


class Suggestions(UseCases):
    def suggest(self, caller: Caller) -> Message:
        """The staff's orders for this turn, each with its reason. None is given until accepted."""
        with self.backend.read_for(caller, Prefer.PLAY) as game:
            return suggest(game)

    def accept(
        self, caller: Caller, numbers: Sequence[int] = (), moment: Moment | None = None
    ) -> Message:
        """Give the suggestions with these numbers, or with none all of them."""
        with self.backend.write_for(caller, Prefer.PLAY) as game:
            offered = suggested(game)
            game.must_be_at(moment)
            if wrong := [number for number in numbers if number not in offered]:
                raise Refusal(
                    f"Nothing was taken: there is no suggestion {wrong[0]}, or you have given it "
                    "or another order to its unit already. `suggest` lists those that are left."
                )
            if not offered:
                raise Refusal("The staff has nothing more to suggest this turn.")
            text = "\n".join(offered[n].line for n in sorted(set(numbers) or offered))
            answers = intake.take(game, text).answers
        return as_one(answers)

    @text_command(rf"accept (?:all|suggestions|(?P<typed>{_NUMBERS}))", this_turn=True)
    def _accept_typed(self, caller: Caller, typed: str = "") -> Message:
        return self.accept(caller, [int(number) for number in re.findall(r"\d+", typed)])

    @on_press(Suggest)
    def _suggest_pressed(self, caller: Caller, _: Suggest) -> Message:
        return self.suggest(caller)

    @on_press(Accept)
    def _accept_pressed(self, caller: Caller, pressed: Accept) -> Message:
        return self.accept(caller, [pressed.number] * bool(pressed.number), pressed.moment)


@game_command(r"suggest(?:ions?| orders)?\??")
def suggest(game: OpenGame) -> Message:
    offered = suggested(game)
    if not offered:
        return Message(f"{game.name}\nYour staff would add nothing to the orders that you have.")
    lines = [
        f"**{number}.** {literal(advice.line)}\n-# {literal(advice.reason)}"
        for number, advice in offered.items()
    ]
    first, accept = next(iter(offered)), Accept(game.row.id, *game.moment)
    footer = f"None is given yet. Send `accept all`, or `accept {first}` for one."
    if game.is_local:
        footer = f"None is given yet. Add `--accept all`, or `--accept {first}` for one."
    singly = [
        replace(replace(accept, number=n).button(f"{n}. {advice.line}"), needs_screen=True)
        for n, advice in list(offered.items())[:_MOST_BUTTONS]
    ]
    buttons = (accept.button("Accept all", "primary"), *singly * (len(offered) > 1))
    text = "\n".join([f"{game.name}\n**Your staff suggests**", *lines])
    return Message(text, buttons=buttons).fitted(footer)


def suggested(game: OpenGame) -> dict[int, Advice]:
    seat, history = game.as_player(), game.history
    if game.between_battles:
        raise Refusal("The staff suggests orders in a battle. `/campaign status` has your choices.")
    game.must_take_orders()
    # Made afresh, since a view stored by an older version lacks facts that the staff now reads.
    turn, viewpoint = history.latest, view_for(game, seat).viewpoint
    view = history.match.view(state_from(turn.result, turn.format), viewpoint)
    pending = history.pending(viewpoint)
    return history.match.adviser.suggestions(view, pending, may_order(game, seat, view))
