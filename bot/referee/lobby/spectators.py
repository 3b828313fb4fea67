"""Watching a game."""

from bot.referee.games.consent import once_agreed, propose
from bot.referee.games.seating import check_free, check_may_see, take_seat, vacate
from bot.referee.model.buttons import Watch
from bot.referee.model.callers import Caller, Person, key_of
from bot.referee.model.errors import Refusal
from bot.referee.model.messages import MAX_TEXT, File, Message, plain
from bot.referee.store.backend import UseCases
from bot.referee.store.enqueue import announce, said, tell, tell_player, who, with_names
from bot.referee.store.open_game import OpenGame
from bot.referee.store.presses import on_press
from bot.referee.store.search import Prefer
from game.core.view import TRUTH
from storage.kinds import EntryKind, ProposalKind, Role
from storage.packing import unpack
from storage.players import player_at
from storage.turns import log_entries


class Spectators(UseCases):
    def watch(self, caller: Caller, what: str = "public") -> Message:
        """Follow `public`, a side, or `truth`."""
        with self.backend.write_for(caller, Prefer.HERE) as game:
            game.must_be_live()
            player = game.player(game.caller_id)
            check_free(game, player)
            if key_of(what) == "public":
                take_seat(game, player, Role.SPECTATOR, None, None)
                return said(game, f"I will send you the public log of {game.name}.")
            game.must_be_running()  # until then, the sides whose consent counts are not all seated
            if key_of(what) == "truth":
                viewpoint, seen = TRUTH, "the true plot, which bars them from ever playing here"
                asked = [side for side in game.fighting if not side.computer]
            else:
                side = game.side(what)
                check_may_see(game, player, side.key)
                viewpoint, seen = side.key, f"{game.side_name(side.key)}'s reports"
                # The computer cannot consent, so those who play against it do.
                asked = game.manned if side.computer or side.resigned else [side]
            if vacant := [side for side in asked if not game.crew(side.key)]:
                raise Refusal(f"{game.side_name(vacant[0].key)} has nobody to give consent.")
            what = f"to watch {seen}"
            return propose(
                game, ProposalKind.WATCH, what, asked, player_id=player.id, viewpoint=viewpoint
            )

    @on_press(Watch)
    def _watch_pressed(self, caller: Caller, _: Watch) -> Message:
        return self.watch(caller)

    def stop(self, caller: Caller) -> Message:
        """Stop watching."""
        with self.backend.write_for(caller) as game:
            seat = game.own_seat
            if seat is None or seat.role != Role.SPECTATOR:
                raise Refusal(f"You are not watching {game.name}.")
            vacate(game, seat)
            return said(game, f"You have stopped watching {game.name}.")

    def dismiss(self, caller: Caller, spectator: Person) -> Message:
        """Commander: take back the consent to see this side's secrets."""
        with self.backend.write_for(caller) as game:
            side = game.as_commander().side
            player = player_at(game.session, spectator.door, spectator.id)
            seat = game.seat_of(player.id) if player else None
            if seat is None or seat.role != Role.SPECTATOR or seat.viewpoint not in (side, TRUTH):
                raise Refusal("That person is not watching your side.")
            vacate(game, seat)
            text = f"{game.side_name(str(side))} no longer lets {who(seat)} watch."
            announce(game, text)
            tell_player(game, seat.player_id, text)
            return said(game, text)

    def log(self, caller: Caller) -> Message:
        """The public log: its end, and the whole of it attached if it is long."""
        with self.backend.read_for(caller, Prefer.HERE) as game:
            lines = [
                f"- {entry.at:%d %b} {with_names(game.session, unpack(entry.text))}"
                for entry in log_entries(
                    game.session, game.row.id, EntryKind.NOTICE, EntryKind.COMMUNIQUE
                )
            ]
            shown = list(lines)
            while sum(len(line) + 1 for line in shown) > MAX_TEXT - 200:
                del shown[0]
            whole = File("log.txt", plain("\n".join(lines)).encode())
            text = "\n".join([f"{game.name}: the public log", *shown])
            return Message(text, files=(whole,) if len(shown) < len(lines) else ())


@once_agreed(ProposalKind.WATCH)
def _admit(game: OpenGame, player_id: int, viewpoint: str) -> None:
    player = game.player(player_id)
    if viewpoint == TRUTH:
        check_free(game, player)
    else:
        check_may_see(game, player, viewpoint)
    side = None if viewpoint == TRUTH else viewpoint
    seat = take_seat(game, player, Role.SPECTATOR, side, viewpoint)
    seen = f"{game.side_name(side)}'s view" if side else "the true plot"
    announce(game, f"{who(seat)} is watching {seen}, by consent.")
    tell(game, [seat], f"You are watching {seen}. Keep it to yourself. `/unwatch` stops it.")
