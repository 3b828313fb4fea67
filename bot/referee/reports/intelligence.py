"""What a player or spectator may look at."""

from dataclasses import replace

from bot.referee.games import briefings, consent
from bot.referee.games.briefings import ordered_tracks, view_for
from bot.referee.lobby.teams import roster
from bot.referee.model.buttons import FullReport, ShowReport
from bot.referee.model.callers import LOCAL, MAIL, Caller
from bot.referee.model.errors import Refusal, passing_on_refusals
from bot.referee.model.first_steps import HOW_TO_BEGIN
from bot.referee.model.messages import Button, Card, Choice, Message, choices
from bot.referee.reports.guide import guide
from bot.referee.store.backend import UseCases
from bot.referee.store.clock import ready_button
from bot.referee.store.enqueue import Draft, said
from bot.referee.store.fog import fog_has_lifted
from bot.referee.store.open_game import PLAYING, OpenGame
from bot.referee.store.presses import on_press
from bot.referee.store.search import NoGame, Prefer, WhichGame
from bot.referee.store.status import public_status
from bot.referee.store.tempo import has_one_viewpoint
from bot.referee.store.text_commands import game_command, text_command
from bot.referee.worker.drawing import UndrawnMessage, picture
from game.core.orders.book import with_orders
from game.core.orders.examples import examples
from game.core.orders.measure import measure, read_position
from game.core.view import TRUTH, View
from renders.briefing import write_briefing
from renders.help import help_topics, write_help
from renders.measure import write_measurement
from renders.orders import write_orders
from renders.plot import MAX_ZOOM, MIN_ZOOM, draw_plot
from renders.plot.shading import key_for, whereabouts
from renders.report import write_report
from storage.kinds import OutboxKind, OutboxState, Phase, Role
from storage.outbox import items_for_game
from storage.tables import Seat

UNDELIVERED_SHOWN = 5


class Intelligence(UseCases):
    def report(self, caller: Caller, turn: int | None = None) -> Message:
        """The latest report with its plot, or an earlier one."""
        with self.backend.read_for(caller) as game:
            undrawn, seat = report(game, turn), viewer(game)
            is_news = seat.told_at is None and turn in (None, game.row.turn - 1)
        if is_news:
            with self.backend.write_game(game.row.id) as later:
                if later.row.turn == game.row.turn:
                    later.session.get_one(Seat, seat.id).told_at = later.now
        return undrawn.drawn()

    @on_press(ShowReport)
    def _report_pressed(self, caller: Caller, _: ShowReport) -> Message:
        return self.report(caller)

    @on_press(FullReport)
    def _full_report_pressed(self, caller: Caller, pressed: FullReport) -> Message:
        with self.backend.read_for(caller) as game:
            return full_report(game, pressed.turn)

    def briefing(self, caller: Caller) -> Message:
        """The side's briefing."""
        with self.backend.read_for(caller) as game:
            return briefing(game).drawn()

    def plot(
        self, caller: Caller, zoom: float = 1.0, centre: str | None = None, shading: bool = False
    ) -> Message:
        """The current plot, with the tracks of the orders given so far."""
        if not MIN_ZOOM <= zoom <= MAX_ZOOM:
            raise Refusal(f"Zoom runs from {MIN_ZOOM:g} to {MAX_ZOOM:g}.")
        with self.backend.read_for(caller) as game:
            view = working_view(game)
            point = read_position(view, centre) if centre else None
            tracks = ordered_tracks(game, view)
        shaded = whereabouts(view) if shading else []
        with passing_on_refusals():
            drawn = draw_plot(view, zoom=zoom, centre=point, extra=[*tracks, *shaded])
        text = plot_heading(game, view) + f"\n{key_for(shaded)}" * shading
        return Message(text, (picture(drawn, view),))

    @text_command(r"plot (?:with )?shading|where (?:could|can|might) (?:he|she|they) be\??")
    def _shaded_plot(self, caller: Caller) -> Message:
        return self.plot(caller, shading=True)

    @text_command(r"measure (?:from )?(?P<origin>.+?) to (?P<target>.+)")
    def measure(self, caller: Caller, origin: str, target: str) -> Message:
        """Range, bearing, closest approach and time to intercept."""
        with self.backend.read_for(caller) as game:
            view = working_view(game)
            return Message(write_measurement(view, measure(view, origin, target))).fitted()

    def status(self, caller: Caller) -> Message:
        """The game's state, and the caller's own orders."""
        with self.backend.read_for(caller) as game:
            return status(game).drawn()

    def help(self, caller: Caller, topic: str | None = None) -> Message:
        """What the caller needs for their part in their game, or how to begin if they have none."""
        try:
            with self.backend.read_for(caller, Prefer.PLAY) as game:
                return help_(game, topic).drawn()
        except NoGame:
            return HOW_TO_BEGIN

    def help_choices(self, caller: Caller, typed: str) -> list[Choice]:
        """The topics of `help`."""
        with self.backend.read_for(caller, Prefer.PLAY) as game:
            topics = help_topics(examples(game.history.match.reader, working_view(game)))
        return choices((Choice(topic, topic) for topic in topics), typed)

    def name_choices(self, caller: Caller, typed: str) -> list[Choice]:
        """Own units, tracks, marks and places."""
        try:
            with self.backend.read_for(caller) as game:
                view = working_view(game)
        except (NoGame, WhichGame):
            return []
        offered = [
            Choice(unit.name, unit.name) for unit in view.units if unit.point and unit.in_play
        ]
        offered += [
            Choice(f"{contact.label} {contact.last.description}".strip(), contact.track)
            for contact in view.contacts
        ]
        offered += [Choice(name, name) for name in (*view.desk.marks, *view.space.places)]
        return choices(offered, typed)


@game_command(r"(?:report|resend)(?: (?P<number>\d{1,6}))?")
def report(game: OpenGame, number: int | None = None) -> UndrawnMessage:
    seat = viewer(game)
    return briefings.report(game, seat, view_for(game, seat, game.history.released(number)))


@game_command(r"full report(?: (?P<number>\d{1,6}))?")
def full_report(game: OpenGame, number: int | None = None) -> Message:
    view = view_for(game, viewer(game), game.history.released(number))
    return Message(f"{game.name}\n{write_report(view).full}").fitted()


@game_command("briefing")
def briefing(game: OpenGame) -> UndrawnMessage:
    view = view_for(game, viewer(game))
    return UndrawnMessage(Message(f"{game.name}\n{write_briefing(view, has_one_viewpoint(game))}"))


@game_command("plot")
def plot(game: OpenGame) -> UndrawnMessage:
    view = view_for(game, viewer(game))
    return UndrawnMessage(
        Message(plot_heading(game, view)), view, ordered_tracks(game, working_view(game))
    )


@game_command(r"(?:help|\?)(?: (?P<topic>[^:]{1,40}))?")
def help_(game: OpenGame, topic: str | None = None) -> UndrawnMessage:
    seat = game.own_seat
    if not (seat and seat.role in PLAYING and game.row.turn) or game.between_battles:
        return UndrawnMessage(guide(game))
    view = working_view(game)
    orders = write_help(view, examples(game.history.match.reader, view), topic or "")
    if topic or game.player(seat.player_id).door in (LOCAL, MAIL):
        return UndrawnMessage(Message(orders))
    cards = () if view.over else (Card("", orders),)
    return UndrawnMessage(replace(guide(game), cards=cards))


@game_command("status")
def status(game: OpenGame) -> UndrawnMessage:
    """The public status, then what concerns the caller alone."""
    seat, row = game.own_seat, game.row
    public = public_status(game)
    parts, buttons = [public.text], [] if seat else list(public.buttons)
    for number, proposal in enumerate(consent.awaiting_caller(game)[:10], 1):
        parts.append(f"**Question {number}:** {consent.question(proposal)}")
        buttons += consent.answers(proposal, f" {number}")
    if seat and row.phase == Phase.RUNNING:
        parts += _undelivered(game, seat)
        if seat.role in PLAYING:
            parts += _own_position(game, seat, buttons)
    return UndrawnMessage(said(game, "\n\n".join(parts), *buttons))


def _own_position(game: OpenGame, seat: Seat, buttons: list[Button]) -> list[str]:
    row = game.row
    state = "have sent nothing this turn"
    if seat.ready or seat.asleep:
        state = "are ready" if seat.ready else "are asleep, which counts as ready"
    elif seat.answered:
        state = "are not marked ready. Saved orders count all the same"
    if not (seat.ready or seat.asleep or row.held):
        buttons.append(ready_button(game))
    left = row.extensions - game.side(seat.side).extensions_used
    parts = [f"You {state}." + f" Extensions left: {left}." * (row.deadline is not None)]
    if len(game.crew(seat.side)) > 1:
        parts.append(roster(game, seat))
    if game.history.has_view(seat.viewpoint):
        parts.append(write_orders(working_view(game)))
    return parts


def _undelivered(game: OpenGame, seat: Seat) -> list[str]:
    items = items_for_game(game.session, game.row.id, OutboxState.UNDELIVERABLE)
    lost = [item for item in items if item.seat_id == seat.id and item.kind == OutboxKind.TEXT]
    texts = [Draft.stored_in(item).text for item in lost[-UNDELIVERED_SHOWN:]]
    lines = [f"- {text.removeprefix(f'{game.name}: ')}" for text in texts]
    return ["\n".join(["**I could not send you these**", *lines])] if lines else []


def viewer(game: OpenGame) -> Seat:
    """The caller's seat. Once the fog has lifted, anyone may see the truth."""
    seat = game.own_seat
    game.must_have_begun()
    if fog_has_lifted(game) and (seat is None or seat.viewpoint is None):
        return Seat(
            game_id=game.row.id,
            player_id=0,
            role=Role.SPECTATOR,
            viewpoint=TRUTH,
            taken_at=game.now,
            told_at=game.now,
        )
    if seat is None:
        raise Refusal(f"You have no seat in {game.name}. `/watch` follows it as a spectator.")
    return seat


def working_view(game: OpenGame) -> View:
    """With this turn's orders entered, for those who give them."""
    seat = viewer(game)
    view = view_for(game, seat)
    return with_orders(view, game.history.pending(seat.viewpoint)) if seat.role in PLAYING else view


def plot_heading(game: OpenGame, view: View) -> str:
    return f"{game.name}, turn {view.turn}: {view.clock.say_in_full(view.time_s)}"
