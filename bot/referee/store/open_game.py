"""One game within one transaction: who takes part, and who may do what."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from sqlmodel import Session

from bot.referee.model.buttons import Moment
from bot.referee.model.callers import LOCAL, Person, Place, key_of
from bot.referee.model.errors import Refusal, quoted
from bot.referee.model.messages import literal
from bot.referee.model.schedule import Schedule, read_schedule
from bot.referee.store.history import History
from bot.settings import Settings
from storage.campaigns import campaign_with
from storage.games import seats_in, sides_in
from storage.kinds import Absence, Phase, Role
from storage.players import player_at
from storage.tables import Game, Player, Seat, Side

PLAYING = (Role.COMMANDER, Role.CAPTAIN)


@dataclass
class OpenGame:
    session: Session
    row: Game
    now: datetime
    settings: Settings
    caller: Player | None = None
    """None when the clock is acting, or for a stranger who is only looking."""

    @cached_property
    def history(self) -> History:
        return History(self.session, self.row)

    @cached_property
    def sides(self) -> list[Side]:
        return list(sides_in(self.session, self.row.id))

    @cached_property
    def every_seat(self) -> list[Seat]:
        """Those given up too."""
        return [seat for seat, _ in seats_in(self.session, self.row.id)]

    @property
    def seats(self) -> list[Seat]:
        return [seat for seat in self.every_seat if seat.active]

    @property
    def players(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.role in PLAYING]

    @property
    def umpire(self) -> Seat | None:
        return next((seat for seat in self.seats if seat.role == Role.UMPIRE), None)

    @property
    def fighting(self) -> list[Side]:
        return [side for side in self.sides if not side.resigned]

    @property
    def manned(self) -> list[Side]:
        return [side for side in self.fighting if self.crew(side.key)]

    @property
    def free_sides(self) -> list[Side]:
        return [side for side in self.fighting if not side.computer and not self.crew(side.key)]

    @property
    def name(self) -> str:
        return f"**{literal(self.row.name)}**"

    @property
    def place(self) -> Place | None:
        game = self.row
        return Place(game.door, game.place, game.server) if game.place else None

    @property
    def schedule(self) -> Schedule:
        return read_schedule(self.row.schedule)

    @property
    def is_local(self) -> bool:
        return self.row.door == LOCAL

    @property
    def between_battles(self) -> bool:
        return self.row.phase == Phase.PLANNING

    @property
    def on_table(self) -> bool:
        """Its campaign's battles are fought on a real table."""
        campaign = campaign_with(self.session, self.row.id)
        return campaign is not None and campaign.on_table

    @property
    def awaits_table(self) -> bool:
        return self.between_battles and self.on_table

    @property
    def is_under_way(self) -> bool:
        """Its players hold secrets, and it has deadlines."""
        return self.row.phase in (Phase.RUNNING, Phase.PLANNING)

    @property
    def moment(self) -> Moment:
        return self.row.rollbacks, self.row.turn

    @property
    def turn_name(self) -> str:
        return "The next battle" if self.between_battles else f"Turn {self.row.turn}"

    def crew(self, side: str | None) -> list[Seat]:
        """A side's players, the commander first."""
        crew = [seat for seat in self.players if seat.side == side]
        return sorted(crew, key=lambda seat: seat.role != Role.COMMANDER)

    def is_away(self, seat: Seat) -> bool:
        if seat.away_from is None or seat.away_until is None:
            return False
        return seat.away_from <= self.now < seat.away_until

    def is_present(self, seat: Seat) -> bool:
        absent = self.is_away(seat) or seat.missed >= self.row.absence_after
        return seat.answered or not absent

    def in_command(self, side: str | None) -> Seat | None:
        """The commander or, in their absence, the senior captain who is present."""
        crew = self.crew(side)
        return next(filter(self.is_present, crew), crew[0] if crew else None)

    def computer_plays(self, side: Side) -> bool:
        if side.computer or side.resigned:
            return True
        stands_in = self.row.absence == Absence.COMPUTER
        return stands_in and not any(map(self.is_present, self.crew(side.key)))

    def side(self, typed: str | None) -> Side:
        """By its id, its name, or a start of either that fits only one."""
        if exact := [side for side in self.sides if side.key == typed]:
            return exact[0]
        wanted = key_of(typed or "")
        names = [(side, (key_of(side.key), key_of(side.name))) for side in self.sides]
        found = [side for side, keys in names if wanted in keys] or [
            side for side, keys in names if wanted and any(k.startswith(wanted) for k in keys)
        ]
        if len(found) != 1:
            listed = ", ".join(f"`{side.key}`" for side in self.sides)
            raise Refusal(f"{self.name} has no side {quoted(typed or '')}. Its sides: {listed}.")
        return found[0]

    def side_name(self, key: str | None) -> str:
        return literal(self.side(key).name)

    def player(self, player_id: int) -> Player:
        return self.session.get_one(Player, player_id)

    def seat_of(self, player_id: int | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.player_id == player_id), None)

    def seat_of_person(self, person: Person) -> Seat:
        player = player_at(self.session, person.door, person.id)
        if seat := self.seat_of(player.id if player else None):
            return seat
        raise Refusal(f"{literal(person.name) or 'That person'} has no seat in {self.name}.")

    # What the caller is here, or a refusal.

    @property
    def caller_id(self) -> int:
        assert self.caller is not None
        return self.caller.id

    @property
    def own_seat(self) -> Seat | None:
        return self.seat_of(self.caller.id if self.caller else None)

    def as_player(self) -> Seat:
        seat = self.own_seat
        if seat is None or seat.role not in PLAYING:
            raise Refusal(f"You are not playing in {self.name}.")
        return seat

    def as_commander(self) -> Seat:
        seat = self.as_player()
        if seat.role != Role.COMMANDER and seat is not self.in_command(seat.side):
            raise Refusal("Only your side's commander can do that.")
        return seat

    def as_umpire(self) -> Seat:
        seat = self.own_seat
        if seat is None or seat.role != Role.UMPIRE:
            raise Refusal(f"Only the umpire of {self.name} can do that.")
        return seat

    @property
    def caller_is_organiser(self) -> bool:
        """The umpire has the organiser's powers too."""
        if self.caller is None:
            return False
        seat = self.own_seat
        return self.caller.id == self.row.organiser_id or bool(seat and seat.role == Role.UMPIRE)

    def as_organiser(self) -> None:
        if not self.caller_is_organiser:
            raise Refusal(f"Only the organiser or umpire of {self.name} can do that.")

    def must_be_live(self) -> None:
        if self.row.phase == Phase.OVER:
            raise Refusal(f"{self.name} is over. {self.row.result}")

    def must_have_begun(self) -> None:
        if self.row.turn == 0:
            self.must_be_live()
            hint = " The sides are allotting: see `/campaign status`." * self.between_battles
            raise Refusal(f"{self.name} has not started yet.{hint}")

    def must_be_running(self) -> None:
        self.must_be_live()
        self.must_have_begun()

    def must_be_under_way(self) -> None:
        if not self.between_battles:
            self.must_be_running()

    def must_await_players(self) -> None:
        """For a turn's orders, or a campaign's allotment."""
        if not self.between_battles:
            self.must_take_orders()

    def must_be_at(self, moment: Moment | None) -> None:
        """A button works only for the turn for which it was made, and not after a rollback."""
        if moment not in (None, self.moment):
            raise Refusal(
                f"That button was for an earlier turn. {self.name} is at turn {self.row.turn}: "
                "`/report` shows where you stand."
            )

    def must_take_orders(self) -> None:
        self.must_be_running()
        if self.row.held:
            raise Refusal(
                f"Turn {self.row.turn} of {self.name} has run and is with the umpire, so nothing "
                "was taken. Please wait for your report."
            )
