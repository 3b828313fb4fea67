"""What a player or spectator may look at."""

from bot.referee import consent, reports
from bot.referee.dispatches import Dispatch, picture
from bot.referee.errors import Refusal, passing_on_refusals
from bot.referee.finding import NoGame, WhichGame
from bot.referee.fog import fog_has_lifted
from bot.referee.messages import Button, Choice, Message, choices
from bot.referee.office import UseCases
from bot.referee.people import Caller
from bot.referee.posts import Draft, said
from bot.referee.reports import ordered_tracks, ready_button, view_for
from bot.referee.status import public_status
from bot.referee.table import PLAYING, Table
from bot.referee.teams import roster
from game.core.measure import measure, read_position
from game.core.orders.book import with_orders
from game.core.orders.examples import examples
from game.core.view import TRUTH, View
from renders.briefing import write_briefing
from renders.help import help_topics, write_help
from renders.measure import write_measurement
from renders.orders import write_orders
from renders.plot import MAX_ZOOM, MIN_ZOOM, draw_plot
from storage import queries
from storage.tables import Seat

UNDELIVERED_SHOWN = 5
HOW_TO_BEGIN = """\
I referee naval wargames in which each side sees only what its own units detect.
- `/tutorial` teaches you in a few turns against the computer.
- `/scenarios` lists the battles, and `/game new` opens one in a channel.
- Once a game starts, send me your orders by direct message, or with `/orders`.
- At the deadline, or when all are ready, you get your report and plot in private.
In a game, `/help` lists the orders that your own units take."""


class Intel(UseCases):
    def report(self, caller: Caller, turn: int | None = None) -> Message:
        """The latest report with its plot, or an earlier one."""
        with self.office.reading(caller) as table:
            dispatch, seat = report(table, turn), _viewer(table)
            is_news = seat.told_at is None and turn in (None, table.game.turn - 1)
        if is_news:
            with self.office.keeping(table.game.id) as later:
                if later.game.turn == table.game.turn:
                    later.session.get_one(Seat, seat.id).told_at = later.now
        return dispatch.drawn()

    def briefing(self, caller: Caller) -> Message:
        """The side's briefing."""
        with self.office.reading(caller) as table:
            return briefing(table).drawn()

    def plot(self, caller: Caller, zoom: float = 1.0, centre: str | None = None) -> Message:
        """The current plot, with the tracks of the orders given so far."""
        if not MIN_ZOOM <= zoom <= MAX_ZOOM:
            raise Refusal(f"Zoom runs from {MIN_ZOOM:g} to {MAX_ZOOM:g}.")
        with self.office.reading(caller) as table:
            view = _working_view(table)
            point = read_position(view, centre) if centre else None
            tracks = ordered_tracks(table, view)
        with passing_on_refusals():
            drawn = draw_plot(view, zoom=zoom, centre=point, extra=tracks)
        return Message(_plot_heading(table, view), (picture(drawn, view),))

    def measure(self, caller: Caller, origin: str, target: str) -> Message:
        """Range, bearing, closest approach and time to intercept."""
        with self.office.reading(caller) as table:
            view = _working_view(table)
            return Message(write_measurement(view, measure(view, origin, target))).fitted()

    def status(self, caller: Caller) -> Message:
        """The game's state, and the caller's own orders."""
        with self.office.reading(caller) as table:
            return status(table).drawn()

    def help(self, caller: Caller, topic: str | None = None) -> Message:
        """This ruleset's orders, or how to begin if the caller has no game."""
        try:
            with self.office.reading(caller, "play") as table:
                return help_(table, topic).drawn()
        except NoGame:
            return Message(HOW_TO_BEGIN)

    def help_choices(self, caller: Caller, typed: str) -> list[Choice]:
        """The topics of `help`."""
        with self.office.reading(caller, "play") as table:
            topics = help_topics(examples(table.record.match.reader, _working_view(table)))
        return choices((Choice(topic, topic) for topic in topics), typed)

    def name_choices(self, caller: Caller, typed: str) -> list[Choice]:
        """Own units, tracks, marks and places."""
        try:
            with self.office.reading(caller) as table:
                view = _working_view(table)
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


def report(table: Table, number: int | None = None) -> Dispatch:
    seat = _viewer(table)
    return reports.report(table, seat, view_for(table, seat, table.record.released(number)))


def briefing(table: Table) -> Dispatch:
    view = view_for(table, _viewer(table))
    return Dispatch(Message(f"{table.name}\n{write_briefing(view)}"))


def plot(table: Table) -> Dispatch:
    view = view_for(table, _viewer(table))
    return Dispatch(
        Message(_plot_heading(table, view)), view, ordered_tracks(table, _working_view(table))
    )


def help_(table: Table, topic: str | None = None) -> Dispatch:
    seat = table.own_seat
    if seat and table.between_battles:
        return Dispatch(Message("Between battles, `/campaign status` shows what you can order."))
    if seat is None or seat.role not in PLAYING or table.game.turn == 0:
        return Dispatch(Message(HOW_TO_BEGIN))
    view = _working_view(table)
    return Dispatch(
        Message(write_help(view, examples(table.record.match.reader, view), topic or ""))
    )


def status(table: Table) -> Dispatch:
    """The public status, then what concerns the caller alone."""
    seat, game = table.own_seat, table.game
    public = public_status(table)
    parts, buttons = [public.text], [] if seat else list(public.buttons)
    for number, proposal in enumerate(consent.awaiting_caller(table)[:10], 1):
        parts.append(f"**Question {number}:** {consent.question(proposal)}")
        buttons += consent.answers(proposal, f" {number}")
    if seat and game.phase == "running":
        parts += _undelivered(table, seat)
        if seat.role in PLAYING:
            parts += _own_position(table, seat, buttons)
    return Dispatch(said(table, "\n\n".join(parts), *buttons))


def _own_position(table: Table, seat: Seat, buttons: list[Button]) -> list[str]:
    game = table.game
    state = "have sent nothing this turn"
    if seat.ready or seat.asleep:
        state = "are ready" if seat.ready else "are asleep, which counts as ready"
    elif seat.answered:
        state = "are not marked ready. Saved orders count all the same"
    if not (seat.ready or seat.asleep or game.held):
        buttons.append(ready_button(table))
    left = game.extensions - table.side(seat.side).extensions_used
    parts = [f"You {state}." + f" Extensions left: {left}." * (game.deadline is not None)]
    if len(table.crew(seat.side)) > 1:
        parts.append(roster(table, seat))
    if table.record.has_view(seat.viewpoint):
        parts.append(write_orders(_working_view(table)))
    return parts


def _undelivered(table: Table, seat: Seat) -> list[str]:
    posts = queries.posts(table.session, table.game.id, "undeliverable")
    lost = [post for post in posts if post.seat_id == seat.id and post.kind == "text"]
    texts = [Draft.stored_in(post).text for post in lost[-UNDELIVERED_SHOWN:]]
    lines = [f"- {text.removeprefix(f'{table.name}: ')}" for text in texts]
    return ["\n".join(["**I could not send you these**", *lines])] if lines else []


def _viewer(table: Table) -> Seat:
    """The caller's seat. Once the fog has lifted, anyone may see the truth."""
    seat = table.own_seat
    table.must_have_begun()
    if fog_has_lifted(table) and (seat is None or seat.viewpoint is None):
        return Seat(
            game_id=table.game.id,
            player_id=0,
            role="spectator",
            viewpoint=TRUTH,
            taken_at=table.now,
            told_at=table.now,
        )
    if seat is None:
        raise Refusal(f"You have no seat in {table.name}. `/watch` follows it as a spectator.")
    return seat


def _working_view(table: Table) -> View:
    """With this turn's orders entered, for those who give them."""
    seat = _viewer(table)
    view = view_for(table, seat)
    return with_orders(view, table.record.pending(seat.viewpoint)) if seat.role in PLAYING else view


def _plot_heading(table: Table, view: View) -> str:
    return f"{table.name}, turn {view.turn}: {view.clock.say_in_full(view.time_s)}"
