"""What a non-playing umpire may see and do. Whatever changes the game goes on its record."""

from bot.referee import reports
from bot.referee.consent import once_agreed, propose
from bot.referee.endings import declare
from bot.referee.errors import Refusal
from bot.referee.messages import Message, literal
from bot.referee.office import UseCases, enrol
from bot.referee.people import Caller, Person, key_of
from bot.referee.posts import announce, log, said, tell, who
from bot.referee.record import EDIT, result_of
from bot.referee.rollback import already_seen, roll_back, turn_to_reopen
from bot.referee.seating import check_free, take_seat, vacate
from bot.referee.seats import other_sides
from bot.referee.signals import checked
from bot.referee.table import Table
from bot.referee.turns import release, run_turn
from game.core.orders.book import with_orders
from game.core.umpire import SYNTAX
from game.core.view import TRUTH
from renders.markup import code_block
from storage import queries
from storage.tables import Seat


class Umpire(UseCases):
    def appoint(self, caller: Caller, umpire: Person) -> Message:
        """Organiser: name an umpire; in a running game every side must agree."""
        with self.office.writing(caller) as table:
            table.as_organiser()
            table.must_be_live()
            player = enrol(table.session, umpire)
            check_free(table, player)
            if table.game.phase == "lobby":
                _appoint(table, player.id)
                return said(table, f"{who(player.id)} is the umpire of {table.name}.")
            if table.free_sides:
                name = table.side_name(table.free_sides[0].key)
                raise Refusal(f"{name} has nobody to give consent.")
            what = f"that {who(player.id)} be the umpire, who sees everything"
            asked = other_sides(table, table.own_seat)
            return propose(table, "umpire", what, asked, public=True, player_id=player.id)

    def view(self, caller: Caller, side: str | None = None) -> Message:
        """The true plot, or a side's with the orders that it has saved. A held turn is shown."""
        with self.office.reading(caller) as table:
            seat, record, game = table.as_umpire(), table.record, table.game
            table.must_have_begun()
            turn = record.turn(game.turn) if game.held else record.latest
            captain = side is not None and side in result_of(turn).views
            viewpoint = side if captain else table.side(side).key if side else TRUTH
            view = record.view(viewpoint, turn)
            if not game.held and viewpoint != TRUTH:
                view = with_orders(view, record.pending(viewpoint))
            dispatch = reports.report(table, seat, view)
        return dispatch.drawn()

    def review(self, caller: Caller, on: bool) -> Message:
        """Hold each turn until it is released."""
        with self.office.writing(caller) as table:
            table.as_umpire()
            table.must_be_live()
            table.game.review = on
            if on:
                return said(table, "Each turn will be held until you release it.")
            waiting = " The one held now still needs `/umpire release`." * table.game.held
            return said(table, f"Turns will go straight to the players.{waiting}")

    def release(self, caller: Caller, moment: tuple[int, int] | None = None) -> Message:
        """Send out the held turn."""
        with self.office.writing(caller) as table:
            table.as_umpire()
            table.must_be_running()
            table.must_be_at(moment)
            game = table.game
            if not game.held:
                raise Refusal("No turn is being held.")
            if game.forced:
                raise Refusal("The turn is being run again with your edit. Try in a moment.")
            number = game.turn
            release(table, table.record.turn(number))
            return said(table, f"Turn {number} has gone to the players.")

    def edit(self, caller: Caller, text: str) -> Message:
        """Change or add a unit, or plant a false contact. Empty text gives the syntax."""
        with self.office.writing(caller) as table:
            seat, game = table.as_umpire(), table.game
            table.must_be_running()
            if not text.strip():
                return said(
                    table, f"An edit is one of:\n{code_block([*SYNTAX.splitlines(), 'undo'])}"
                )
            if game.held and game.forced:
                raise Refusal("The turn is being run again with your last edit. Try in a moment.")
            done = _undo_edit(table) if key_of(text) == "undo" else _make_edit(table, seat, text)
            _note(table, done)
            game.forced |= game.held
        if not game.held:
            return Message(f"{done} Edits apply as turn {game.turn} begins.").fitted()
        run_turn(self.office, game.id)
        return Message(f"{done} Held turn {game.turn} has been run again with that.").fitted()

    def inject(self, caller: Caller, side: str, text: str) -> Message:
        """Send a side a message."""
        with self.office.writing(caller) as table:
            seat, key = table.as_umpire(), table.side(side).key
            table.must_be_live()
            if not table.crew(key):
                raise Refusal(f"Nobody is at {table.side_name(key)} to read it.")
            words = literal(checked(text))
            tell(table, table.crew(key), f"From the umpire: {words}")
            log(table, "signal", f"From the umpire: {words}", [key], seat)
            _note(table, f"Told {table.side_name(key)}: {words}")
            return said(table, f"Sent to {table.side_name(key)}.")

    def answer(self, caller: Caller, request: int, text: str) -> Message:
        """Answer a numbered request."""
        with self.office.writing(caller) as table:
            seat = table.as_umpire()
            requests = queries.entries(table.session, table.game.id, "request")
            if not 1 <= request <= len(requests):
                raise Refusal(f"There is no request {request}. {len(requests)} have been made.")
            asker = table.session.get_one(Seat, requests[request - 1].seat_id)
            heirs = [one for one in table.players if one.viewpoint == asker.viewpoint]
            words = literal(checked(text))
            tell(table, [asker] if asker.active else heirs, f"The umpire answers: {words}")
            log(table, "signal", f"The umpire answers: {words}", [str(asker.viewpoint)], seat)
            _note(table, f"Answered request {request}, of {table.side_name(asker.side)}: {words}")
            return said(table, f"Request {request} is answered.")

    def force(self, caller: Caller) -> Message:
        """Run the turn now."""
        with self.office.writing(caller) as table:
            table.as_umpire()
            table.must_take_orders()
            game = table.game
            if not game.forced:
                game.forced = True
                _note(table, f"Forced turn {game.turn}.")
                announce(table, f"The umpire runs turn {game.turn} now.")
            return said(table, f"Turn {game.turn} runs now, with the orders that are in.")

    def roll_back(self, caller: Caller, turn: int | None = None) -> Message:
        """Reopen a turn (default: the last). With no umpire, a commander proposes it."""
        with self.office.writing(caller) as table:
            if table.umpire is None:
                asked, number = (
                    other_sides(table, table.as_commander()),
                    turn_to_reopen(table, turn),
                )
                what = f"to roll back and play turn {number} again"
                return propose(table, "rollback", what, asked, public=True, turn=number)
            table.as_umpire()
            number = turn_to_reopen(table, turn)
            warning = already_seen(table, number)
            roll_back(table, number, "the umpire")
            return said(table, f"Turn {number} is open again. {warning}")

    def declare(self, caller: Caller, winner: str | None, reason: str = "") -> Message:
        """End the game; no winner is a draw."""
        with self.office.writing(caller) as table:
            table.as_umpire()
            table.must_be_running()
            won = [table.side(winner)] if winner else []
            verdict = f"The umpire declares {f'{won[0].name} the winner' if won else 'a draw'}."
            verdict += f" {checked(reason)}" if reason.strip() else ""
            _note(table, literal(verdict))
            declare(table, verdict, [side.key for side in won])
            return said(table, f"{table.name} is over. {table.game.result}")


def _make_edit(table: Table, seat: Seat, text: str) -> str:
    record, game = table.record, table.game
    state = result_of(record.turn(game.turn) if game.held else record.latest).state
    edit = record.match.read_edit(state, checked(text), [] if game.held else record.edits("edit"))
    kind = "afterwards" if game.held else "edit"
    record.submit(seat, kind, EDIT.dump_json(edit).decode(), table.now)
    return f"{literal(edit.summary)}."


def _undo_edit(table: Table) -> str:
    kinds = ["afterwards"] if table.game.held else ["afterwards", "edit"]
    for kind in kinds:
        if made := table.record.edits(kind):
            table.record.submissions(kind)[-1].withdrawn = True
            table.game.version += 1
            return f"Withdrew the edit “{literal(made[-1].summary)}”."
    raise Refusal("You have made no edit to undo. An earlier one needs a rollback.")


def _note(table: Table, what: str) -> None:
    log(table, "intervention", what, [])


@once_agreed("umpire")
def _appoint(table: Table, player_id: int) -> None:
    player = table.player(player_id)
    check_free(table, player)
    if table.umpire:
        vacate(table, table.umpire)
    seat = take_seat(table, player, "umpire", None, TRUTH)
    announce(table, f"{who(seat)} is the umpire.", to_players=True)
