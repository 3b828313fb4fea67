"""Taking orders: the doors' way in to `intake`."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from bot.referee.model.buttons import Moment, Ready, ShowReport, Unready
from bot.referee.model.callers import Caller
from bot.referee.model.errors import Refusal
from bot.referee.model.messages import File, Message
from bot.referee.orders import allotments, intake, questions
from bot.referee.orders.direct_messages import ask_if_still_meant
from bot.referee.store.backend import UseCases
from bot.referee.store.enqueue import said
from bot.referee.store.presses import on_press
from bot.referee.store.search import Prefer
from bot.referee.store.tempo import CallTempo
from bot.referee.worker.drawing import UndrawnMessage, as_one
from storage.tables import HandledMessage


class Orders(UseCases):
    def submit(
        self,
        caller: Caller,
        text: str,
        files: Sequence[File] = (),
        begun_at: datetime | None = None,
    ) -> Message:
        """Take orders now and return the receipt. `begun_at` is when their form was opened."""
        read = intake.read_message(text, files)
        return self._submit(caller, read.text, begun_at).after(read.note)

    def _submit(self, caller: Caller, text: str, begun_at: datetime | None) -> Message:
        with self.backend.write_for(caller, Prefer.PLAY) as game:
            game.as_player()
            if game.between_battles:
                return as_one(allotments.take(game, text, begun_at).answers)
            game.must_take_orders()
            opened_at = game.row.opened_at
            if begun_at and opened_at and begun_at < opened_at and game.row.turn > 1:
                key = f"form {game.now.isoformat()} {begun_at.isoformat()}"
                form = HandledMessage(player_id=game.caller_id, key=key, written_at=game.now)
                game.session.add(form)
                answers = [UndrawnMessage(ask_if_still_meant(game, form, text))]
            else:
                answers = intake.take(game, text).answers
        return as_one(answers)

    def ready(self, caller: Caller, moment: Moment | None = None) -> Message:
        """Let the turn go early. A button names the moment for which it was made."""
        with self.backend.write_for(caller, Prefer.PLAY) as game:
            seat = game.as_player()
            game.must_await_players()
            game.must_be_at(moment)
            intake.set_ready(game, seat, True)
            text, buttons = intake.readiness(game, seat)
            if seat.unreachable and len(game.players) == 1:
                # The turn runs at once and no report can come, so the way to it is put here.
                buttons += (ShowReport(game.row.id).button("Next report", "primary"),)
            answer = said(game, f"{game.name}\n{text}", *buttons)
            return replace(answer, amendment=text.splitlines()[-1])

    def unready(self, caller: Caller, moment: Moment | None = None) -> Message:
        """Take Ready back."""
        with self.backend.write_for(caller, Prefer.PLAY) as game:
            seat = game.as_player()
            game.must_await_players()
            game.must_be_at(moment)
            # An order ends Ready, and leaves an earlier message's Not ready button behind.
            if not (seat.ready or seat.asleep or moment):
                raise Refusal(f"You were not marked ready in {game.name}.")
            intake.set_ready(game, seat, False)
            text, buttons = intake.readiness(game, seat)
            return said(game, f"{game.name}: you are no longer ready. {text}", *buttons)

    @on_press(CallTempo)
    def _tempo_pressed(self, caller: Caller, pressed: CallTempo) -> Message:
        """The same as sending the line, but it leaves the player as ready as they were."""
        with self.backend.write_for(caller, Prefer.PLAY) as game:
            game.must_be_at(pressed.moment)
            text = f"tempo {pressed.tempo}" + "\nready" * game.as_player().ready
            answers = intake.take(game, text).answers
        return as_one(answers, drawing=False)

    @on_press(questions.Answer)
    def _answer_pressed(self, caller: Caller, pressed: questions.Answer) -> Message:
        with self.backend.write_for(caller, Prefer.PLAY) as game:
            seat = game.as_player()
            game.must_take_orders()
            game.must_be_at(pressed.moment)
            answers = intake.take(game, questions.picked(game, seat, pressed)).answers
        return as_one(answers)

    @on_press(Ready)
    def _ready_pressed(self, caller: Caller, pressed: Ready) -> Message:
        return self.ready(caller, pressed.moment)

    @on_press(Unready)
    def _unready_pressed(self, caller: Caller, pressed: Unready) -> Message:
        return self.unready(caller, pressed.moment)
