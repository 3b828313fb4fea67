"""Taking and giving up seats, and the rule that nobody sees a game from two sides."""

from hashlib import sha256

from bot.referee.campaigns.interlude import call_to_allot
from bot.referee.errors import Refusal
from bot.referee.people import Person
from bot.referee.posts import Draft, announce, tell, to_place, to_seat, who, with_names
from bot.referee.table import PLAYING, Table
from game.core.view import TRUTH, side_of
from storage import queries
from storage.campaigns import campaign_with
from storage.tables import Player, Seat

MAX_CREW = 12


def fingerprint(table: Table, player: Player) -> str:
    # A campaign's marks must hold from one battle to the next, and its charter holds its seed.
    campaign = campaign_with(table.session, table.game.id)
    salt = sha256(campaign.charter).hexdigest() if campaign else table.record.seed
    return sha256(f"{salt} {player.door} {player.address}".encode()).hexdigest()


def has_seen(table: Table, player: Player) -> set[str]:
    """The sides whose view this person has had, and TRUTH."""
    mark = fingerprint(table, player) if any(s.fingerprint for s in table.every_seat) else ""
    return {
        side_of(seat.viewpoint)
        for seat in table.every_seat
        if seat.has_seen and seat.viewpoint
        if seat.player_id == player.id or seat.fingerprint == mark
    }


def check_free(table: Table, player: Player) -> None:
    seat = table.seat_of(player.id)
    if seat and seat.role != "spectator":
        part = "the umpire" if seat.role == "umpire" else f"playing {table.side_name(seat.side)}"
        raise Refusal(f"{_subject(table, player, 'are', 'is')} already {part} in {table.name}.")


def check_may_see(table: Table, player: Player, side: str) -> None:
    check_free(table, player)
    if others := sorted(has_seen(table, player) - {side}):
        seen = "the true plot" if TRUTH in others else f"{table.side_name(others[0])}'s view"
        raise Refusal(
            f"{_subject(table, player, 'have', 'has')} seen {seen} of this game, which rules out "
            f"{table.side_name(side)}."
        )


def _subject(table: Table, player: Player, to_you: str, to_another: str) -> str:
    if table.caller and player.id == table.caller.id:
        return f"You {to_you}"
    return f"{with_names(table.session, who(player.id))} {to_another}"


def take_seat(
    table: Table, player: Player, role: str, side: str | None, viewpoint: str | None
) -> Seat:
    """Seat someone in place of any seat they had. In a running game they are briefed at once."""
    if old := table.seat_of(player.id):
        vacate(table, old)
    seat = Seat(
        game_id=table.game.id,
        player_id=player.id,
        role=role,
        side=side,
        viewpoint=viewpoint,
        taken_at=table.now,
        reminded_at=table.now,
    )
    table.every_seat.append(seat)
    table.session.add(seat)
    table.session.flush()
    if role != "spectator":
        player.chosen_game = None  # so that they are asked, if their messages could now mean two
    table.game.version += 1
    if table.game.phase == "running":
        brief(table, seat)
    elif table.between_battles:
        call_to_allot(table, seat)
    if role in PLAYING:
        arrange_room(table, side)
    return seat


def seat_player(table: Table, player: Player, side_key: str) -> Seat:
    """As the commander of an empty side, and otherwise as a captain."""
    check_may_see(table, player, side_key)
    crew = table.crew(side_key)
    if len(crew) >= MAX_CREW:
        raise Refusal(f"A side has at most {MAX_CREW} players.")
    viewpoint = side_key
    if crew and table.game.radio_discipline:
        used = {seat.viewpoint for seat in table.every_seat if seat.side == side_key}
        viewpoint = f"{side_key}:{len(used) + 1}"
    seat = take_seat(table, player, "captain" if crew else "commander", side_key, viewpoint)
    if not crew:
        _inherit_orders(table, seat, None)
    return seat


def brief(table: Table, seat: Seat) -> None:
    if seat.viewpoint is None:
        return
    seat.has_seen = True
    turn = table.record.latest
    if not table.record.has_view(seat.viewpoint):
        seat.asleep = True  # nobody waits for a captain who has no units
        tell(table, [seat], "Your briefing and reports begin when your commander gives you units.")
        return
    if seat.viewpoint != TRUTH:
        to_seat(table, seat, Draft(), "briefing", turn)
    to_seat(table, seat, Draft(), "report", turn)


def vacate(table: Table, seat: Seat) -> None:
    """Cut someone off: what is still in the outbox for the seat is dropped when its time comes."""
    seat.active = False
    table.game.version += 1
    if seat.role in PLAYING:
        player = table.player(seat.player_id)
        arrange_room(table, seat.side, Person(player.door, player.address))


def give_up(table: Table, seat: Seat) -> None:
    """Leave with no substitute. A commander's place goes to the senior captain."""
    vacate(table, seat)
    if seat.role == "umpire":
        table.game.review = False
    crew = table.crew(seat.side)
    if seat.role == "commander" and crew:
        heir = crew[0]
        vacate(table, heir)
        heir = take_seat(
            table, table.player(heir.player_id), "commander", seat.side, seat.viewpoint
        )
        _inherit_orders(table, heir, None)
        announce(table, f"{who(heir)} now commands {table.side_name(heir.side)}.")


def hand_over(table: Table, old: Seat, player: Player) -> Seat:
    vacate(table, old)
    seat = take_seat(table, player, old.role, old.side, old.viewpoint)
    seat.units = old.units
    _inherit_orders(table, seat, old)
    return seat


def _inherit_orders(table: Table, heir: Seat, old: Seat | None) -> None:
    """Make this turn's orders of one seat, or of every empty one, the heir's to undo."""
    gone = {seat.id for seat in table.every_seat if (seat is old if old else not seat.active)}
    for sent in queries.submissions(table.session, table.game.id, table.game.turn):
        if sent.seat_id in gone and sent.viewpoint == heir.viewpoint:
            sent.seat_id, sent.letter_id = heir.id, None


def arrange_room(table: Table, side: str | None, *leaving: Person) -> None:
    if table.side(side).wants_room:
        to_place(table, Draft(text=side or "", leaving=leaving), "room")
