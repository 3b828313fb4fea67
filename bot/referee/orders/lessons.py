"""Giving a lesson's orders with one tap."""

from bot.referee.games.briefings import view_for
from bot.referee.model.callers import Caller
from bot.referee.model.errors import Refusal
from bot.referee.model.first_steps import FollowLesson
from bot.referee.model.messages import Message
from bot.referee.orders import intake
from bot.referee.store.backend import UseCases
from bot.referee.store.enqueue import said
from bot.referee.store.presses import on_press
from bot.referee.store.search import Prefer
from bot.referee.worker.drawing import as_one


class Lessons(UseCases):
    @on_press(FollowLesson)
    def _follow_pressed(self, caller: Caller, pressed: FollowLesson) -> Message:
        with self.backend.write_for(caller, Prefer.PLAY) as game:
            seat, history = game.as_player(), game.history
            game.must_take_orders()
            game.must_be_at(pressed.moment)
            view = view_for(game, seat)
            if not (view.lesson and view.lesson.orders):
                raise Refusal("This lesson has no orders to send. Press Ready.")
            asked = history.match.read_orders(view, view.lesson.message).orders
            last = history.pending(seat.viewpoint)[-len(asked) :]
            # A second tap must not fire a second salvo.
            if [(one.unit, one.text) for one in last] == [(one.unit, one.text) for one in asked]:
                footer, buttons = intake.readiness(game, seat)
                return said(game, f"I have those orders already.\n{footer}", *buttons)
            answers = intake.take(game, view.lesson.message).answers
        return as_one(answers)
