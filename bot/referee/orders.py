"""Taking orders: the doors' way in to `intake`."""

from collections.abc import Sequence
from datetime import datetime

from bot.referee import intake
from bot.referee.campaigns import allotting
from bot.referee.dispatches import Dispatch, as_one
from bot.referee.errors import Refusal
from bot.referee.letters import ask_if_still_meant
from bot.referee.messages import File, Message
from bot.referee.office import UseCases
from bot.referee.people import Caller
from bot.referee.posts import said
from storage.tables import Letter


class Orders(UseCases):
    def submit(
        self,
        caller: Caller,
        text: str,
        files: Sequence[File] = (),
        begun_at: datetime | None = None,
    ) -> Message:
        """Take orders now and return the receipt. `begun_at` is when their form was opened."""
        text = intake.text_of(text, files)
        with self.office.writing(caller, "play") as table:
            table.as_player()
            if table.between_battles:
                return as_one(allotting.take(table, text, begun_at).answers)
            table.must_take_orders()
            opened_at = table.game.opened_at
            if begun_at and opened_at and begun_at < opened_at and table.game.turn > 1:
                key = f"form {table.now.isoformat()} {begun_at.isoformat()}"
                form = Letter(player_id=table.caller_id, key=key, written_at=table.now)
                table.session.add(form)
                answers = [Dispatch(ask_if_still_meant(table, form, text))]
            else:
                answers = intake.take(table, text).answers
        return as_one(answers)

    def ready(self, caller: Caller, moment: tuple[int, int] | None = None) -> Message:
        """Let the turn go early. A button names the moment for which it was made."""
        with self.office.writing(caller, "play") as table:
            seat = table.as_player()
            table.must_await_players()
            table.must_be_at(moment)
            intake.set_ready(table, seat, True)
            text, buttons = intake.readiness(table, seat)
            return said(table, f"{table.name}: {text}", *buttons)

    def unready(self, caller: Caller, moment: tuple[int, int] | None = None) -> Message:
        """Take Ready back."""
        with self.office.writing(caller, "play") as table:
            seat = table.as_player()
            table.must_await_players()
            table.must_be_at(moment)
            if not (seat.ready or seat.asleep):
                raise Refusal(f"You were not marked ready in {table.name}.")
            intake.set_ready(table, seat, False)
            text, buttons = intake.readiness(table, seat)
            return said(table, f"{table.name}: you are no longer ready. {text}", *buttons)
