"""The order panel: one private message that edits itself. All its state is in its buttons."""

from dataclasses import replace

from bot.referee.games.briefings import view_for
from bot.referee.model.buttons import Decide, OpenPanel, ShowReport, TurnAction
from bot.referee.model.callers import Caller
from bot.referee.model.messages import Message, Prompt
from bot.referee.orders import intake
from bot.referee.orders.screens import (
    Adjust,
    Give,
    Screen,
    Show,
    ShowCancels,
    StartTyping,
    Typed,
    Undo,
    path_of,
)
from bot.referee.store.backend import UseCases
from bot.referee.store.enqueue import said
from bot.referee.store.open_game import OpenGame
from bot.referee.store.presses import on_press
from bot.referee.store.search import Prefer
from bot.referee.worker.drawing import UndrawnMessage, as_one
from game.core.choices.tree import Path
from renders.markup import code_block
from storage.kinds import Phase

_CHANGED = "Things have changed since that was offered, so nothing was taken."
_EXAMPLES = 5
_ORDERING: tuple[type[Give | Decide | Adjust], ...] = (Give, Decide, Adjust)


class Panel(UseCases):
    def open(self, caller: Caller) -> Message:
        """With one unit to command, it opens at that unit's orders."""
        with self.backend.read_for(caller, Prefer.PLAY) as game:
            screen = Screen(game)
            return screen.at(screen.first_path)

    def prompt(self, caller: Caller, path: Path = ()) -> Prompt:
        """A box for typing orders, with examples for the caller's own units."""
        with self.backend.read_for(caller, Prefer.PLAY) as game:
            return _prompt(game, path)

    @on_press(OpenPanel)
    def _open_pressed(self, caller: Caller, _: OpenPanel) -> Message:
        return self.open(caller)

    @on_press(Show)
    def _show_pressed(self, caller: Caller, pressed: Show) -> Message:
        with self.backend.read_for(caller, Prefer.PLAY) as game:
            return _outdated(game, pressed) or Screen(game).at(path_of(pressed.path), pressed.page)

    @on_press(ShowCancels)
    def _cancels_pressed(self, caller: Caller, pressed: ShowCancels) -> Message:
        with self.backend.read_for(caller, Prefer.PLAY) as game:
            path = path_of(pressed.path)
            return _outdated(game, pressed) or Screen(game).cancels(path, pressed.page)

    @on_press(StartTyping)
    def _typing_started(self, caller: Caller, pressed: StartTyping) -> Message:
        with self.backend.read_for(caller, Prefer.PLAY) as game:
            path = path_of(pressed.path)
            return _outdated(game, pressed) or Message("", prompt=_prompt(game, path))

    @on_press(*_ORDERING)
    def _order_picked(self, caller: Caller, pressed: Give | Decide | Adjust) -> Message:
        with self.backend.write_for(caller, Prefer.PLAY) as game:
            if outdated := _outdated(game, pressed):
                return outdated
            before, path = Screen(game), path_of(pressed.path)
            line, adjusts = before.choices.line(path), isinstance(pressed, Adjust)
            if isinstance(pressed, Adjust):
                # The order that it adjusts must still be the last, or another would be withdrawn.
                offered = pressed.sent == before.sent and Screen(game, undone=True).choices
            else:
                offered = before.choices
            if not (line and offered and offered.accepts(line)):
                return before.at(path[:1], note=_CHANGED)
            if offered.is_in_force(line):  # as after a double tap
                return before.at(path[:1], note="That order is in force already.")
            adjustments = list(offered.adjustments(path))
            receipt = intake.take(game, "undo\n" * adjusts + line).receipt
            assert receipt
            note = f"{receipt.text}\n-# You could have typed:\n{code_block(line.splitlines())}"
            after = Screen(game)
            answer = _previewed(before, after, after.at(path[:1], 0, note, adjustments))
        return answer.drawn()

    @on_press(Undo)
    def _undo_pressed(self, caller: Caller, pressed: Undo) -> Message:
        with self.backend.write_for(caller, Prefer.PLAY) as game:
            if outdated := _outdated(game, pressed):
                return outdated
            before, path = Screen(game), path_of(pressed.path)
            if pressed.sent != before.sent:  # as after a double tap
                return before.at(path, note=_CHANGED)
            answers = _take(game, before, "undo", path)
        return as_one(answers)

    @on_press(Typed)
    def _typed(self, caller: Caller, pressed: Typed) -> Message:
        text = intake.text_of(pressed.text or "", ())
        with self.backend.write_for(caller, Prefer.PLAY) as game:
            game.must_be_at(pressed.moment)
            answers = _take(game, Screen(game), text, path_of(pressed.path))
        return as_one(answers)


def _outdated(game: OpenGame, pressed: TurnAction) -> Message | None:
    """What a panel turns into once its turn has gone."""
    game.as_player()
    if game.row.phase == Phase.OVER:
        return said(game, f"{game.name} is over, so nothing was taken. {game.row.result}")
    if pressed.moment == game.moment:
        return None
    text = f"That was for an earlier turn, so nothing was taken. {game.name} has moved on."
    if game.between_battles:
        return said(game, text)
    onward = Show(game.row.id, *game.moment, 0, "")
    orders = onward.button(f"Orders for turn {game.row.turn}", "primary")
    return said(game, text, orders, ShowReport(game.row.id).button("My report"))


def _take(game: OpenGame, before: Screen, text: str, path: Path) -> list[UndrawnMessage]:
    taken = intake.take(game, text)
    after = Screen(game)
    if taken.receipt is None:  # it only asked to see something
        *others, last = taken.answers
        back = Show(game.row.id, *game.moment, 0, "").button("Orders", "primary")
        return [*others, replace(last, message=replace(last.message, buttons=(back,)))]
    message = after.at(path, note=taken.receipt.text)
    readings = [replace(b, starts_row=not n) for n, b in enumerate(taken.receipt.buttons[:10])]
    message = replace(message, buttons=(*message.buttons[:5], *readings))
    return [_previewed(before, after, message)]


def _previewed(before: Screen, after: Screen, message: Message) -> UndrawnMessage:
    """Drawing is the slow part of a tap, so the plot is drawn only if a track has changed."""
    game = after.game
    old, new = (game.history.match.preview(screen.choices.view) for screen in (before, after))
    if old == new:
        return UndrawnMessage(message)
    view = view_for(game, after.seat) if new else None
    return UndrawnMessage(replace(message, keeps_files=False), view, new, small=True)


def _prompt(game: OpenGame, path: Path) -> Prompt:
    screen = Screen(game)
    examples = screen.choices.examples(path, _EXAMPLES)
    return Prompt(
        f"Orders for turn {game.row.turn}",
        "One line for each unit",
        str(Typed(game.row.id, *game.moment, ".".join(path[:1]))),
        screen.choices.begun(path),
        f"For example:\n{code_block(examples)}" if examples else "",
    )
