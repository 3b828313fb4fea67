"""Offering a seat to an e-mail address, and the key that stands for it.

An address is a different person in each game, so a key opens one game and no other. A campaign
counts as one game: its invitations move on to each battle.
"""

import re
from collections.abc import Sequence
from datetime import timedelta

from bot.referee.games.create import checked_setup, create_game
from bot.referee.games.seating import check_free, check_may_see
from bot.referee.model.buttons import Action
from bot.referee.model.callers import HOST, MAIL, Caller, Person, key_of
from bot.referee.model.errors import Refusal, passing_on_refusals, quoted
from bot.referee.model.messages import Choice, Message, choices, literal
from bot.referee.model.terms import NewGame
from bot.referee.store.backend import UseCases, enrol, person_of
from bot.referee.store.enqueue import Draft, announce, said, to_player, who
from bot.referee.store.open_game import OpenGame
from bot.referee.store.presses import on_press
from bot.referee.store.search import Prefer
from bot.referee.store.status import describe_terms
from bot.referee.store.text_commands import text_command
from game.core.authoring.checking import Checked
from game.core.scenario import Scenario
from storage.campaigns import campaign_with, games_of_campaign
from storage.games import game_named
from storage.kinds import InvitationState, Role
from storage.mail import Invitation, change_key, count_unaccepted, invitations_for_game
from storage.tables import Player, Seat

UMPIRE = "umpire"
UNANSWERED_A_DAY = 20
"""For one inviter, so that the host's mailbox cannot be used for spam."""
RESEND_AFTER = timedelta(minutes=10)
NEW_KEY = "From now on, reply to this mail or a later one: older ones no longer work."

_ATOM = r"[a-z0-9_+'&-]+"
_ADDRESS = re.compile(rf"{_ATOM}(\.{_ATOM})*@([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z0-9-]{{2,}}")


class Accept(Action, verb="accept"): ...


class Decline(Action, verb="decline"): ...


class Invitations(UseCases):
    @text_command(r"invite (?P<address>\S+@\S+)(?: (?:to|as) (?P<side>.+)| for (?P<replacing>.+))?")
    def invite(
        self, caller: Caller, address: str, side: str | None = None, replacing: str | None = None
    ) -> Message:
        """Offer a side, a captain's seat, `umpire`, or the seat of the player named."""
        self.must_have_mail()
        with self.backend.write_for(caller, Prefer.HERE) as game:
            return _invite(game, address, side, replacing)

    @text_command(r"revoke (?P<whom>.+)")
    def revoke(self, caller: Caller, whom: str) -> Message:
        """Withdraw an unanswered invitation, or change the key of a seat. By address or name."""
        with self.backend.write_for(caller, Prefer.HERE) as game:
            invitation = _invitation_of(game, whom)
            if game.caller_id != invitation.inviter_id:
                game.as_organiser()
            if invitation.state == InvitationState.ACCEPTED:
                change_key(game.session, invitation.player_id)
                text = f"{game.name}: {who(game.caller_id)} has changed your key. {NEW_KEY}"
                holder = game.player(invitation.player_id)
                to_player(game.session, game.now, holder, Draft(text=text))
                return said(game, "The old key is dead, and a new one is on its way to them.")
            if invitation.state != InvitationState.OPEN:
                raise Refusal(f"That invitation was {invitation.state} already.")
            invitation.state = InvitationState.WITHDRAWN
            return said(game, "The invitation is withdrawn.")

    def listed(self, caller: Caller) -> Message:
        """The game's invitations. Only whoever made one is shown its address."""
        with self.backend.read_for(caller, Prefer.HERE) as game:
            lines = []
            for one in _invitations(game):
                player = game.player(one.player_id)
                own = game.caller is not None and game.caller.id == one.inviter_id
                name = literal(address_of(player)) if own else who(player.id)
                state = "not answered" if one.state == InvitationState.OPEN else str(one.state)
                state += "; mail to it is refused" * player.inbox_closed
                state += "; mail to it comes back" * bool(one.bounced_at)
                lines.append(f"- {name}, {part_of(game, one)}: {state}")
            return said(game, "\n".join(lines) or f"Nobody has been invited to {game.name}.")

    def person_named(self, caller: Caller, name: str) -> Person:
        """A player of the game, whichever door they use."""
        with self.backend.read_for(caller) as game:
            return person_of(game.player(_seat_named(game, name).player_id))

    def name_choices(self, caller: Caller, typed: str) -> list[Choice]:
        with self.backend.read_for(caller) as game:
            names = [game.player(seat.player_id).name for seat in game.players]
        return choices((Choice(name, name) for name in names), typed)

    def open_game(
        self,
        scenario: Scenario,
        wanted: NewGame,
        offers: Sequence[tuple[str, str]],
        seed: str | None = None,
        own: Checked | None = None,
    ) -> Message:
        """The host opens a game with no channel. Sides not offered go to the computer."""
        self.must_have_mail()
        with passing_on_refusals():
            setup = checked_setup(scenario, wanted, seed, own)
        with self.backend.transaction() as session:
            host = enrol(session, HOST)
            row = create_game(session, self.backend.clock(), host, None, wanted, setup)
            with self.backend.lock_game(session, row.id, host) as game:
                return offer_seats(game, offers)

    def organiser(self, game: str) -> Caller:
        """For the host's keyboard, which acts in the organiser's name."""
        with self.backend.database.read() as session:
            found = game_named(session, key_of(game))
            if found is None:
                raise Refusal(f"There is no game {quoted(game)}. `flagplot games` lists them.")
            return Caller(person_of(session.get_one(Player, found.organiser_id)), game=found.name)

    @on_press(Accept, Decline)
    def _answered_again(self, _caller: Caller, _: Action) -> Message:
        """An open invitation is answered in `inbound`, so this is a second answer."""
        raise Refusal("You have accepted already. `leave` gives up the seat.")

    def must_have_mail(self) -> None:
        if not self.backend.settings.mail_address:
            raise Refusal("The host has not set up play by mail: see docs/mail.md.")


def offer_seats(game: OpenGame, offers: Sequence[tuple[str, str]]) -> Message:
    """For a game that the host has just opened: each offer is a side and an address."""
    if len({checked_address(address) for _, address in offers}) < len(offers):
        raise Refusal("One address cannot have two seats in a game.")
    row = game.row
    row.door = MAIL
    sides = [game.side(side).key for side, _ in offers if key_of(side) != UMPIRE]
    if not sides:
        raise Refusal("At least one side needs a player.")
    row.teams |= len(set(sides)) < len(sides)
    lines = [f"{game.name} is open."]
    for side in game.sides:
        side.computer = side.key not in sides
        lines += [f"The computer plays {game.side_name(side.key)}."] * side.computer
    lines += [_invite(game, address, side, None).text for side, address in offers]
    return Message("\n".join(lines)).fitted()


def checked_address(typed: str) -> str:
    """A bare address, or one pasted with its name, in lower case."""
    pasted = re.fullmatch(r"[^<>@]*<([^<>]*)>", typed.strip())
    local, _, domain = (pasted[1] if pasted else typed).strip().lower().rpartition("@")
    try:
        address = f"{local.removeprefix('mailto:')}@{domain.encode('idna').decode()}"
    except UnicodeError:
        address = ""
    if len(address) > 254 or not _ADDRESS.fullmatch(address):
        raise Refusal(f"{quoted(typed)} is not one e-mail address, such as ann@example.org.")
    return address


def address_of(player: Player) -> str:
    return player.address.partition(" ")[2]


def part_of(game: OpenGame, invitation: Invitation) -> str:
    return game.side_name(invitation.side) if invitation.side else UMPIRE


def _invitations(game: OpenGame) -> list[Invitation]:
    found = invitations_for_game(game.session, game.row.id)
    return [one for one in found if game.player(one.player_id).door == MAIL]


def _invitation_of(game: OpenGame, whom: str) -> Invitation:
    found = [
        one
        for one in _invitations(game)
        if whom.strip().lower() == address_of(player := game.player(one.player_id))
        or key_of(whom) == key_of(player.name)
    ]
    if len(found) != 1:
        raise Refusal(f"{quoted(whom)} does not name one person invited to {game.name} by mail.")
    return found[0]


def _seat_named(game: OpenGame, name: str) -> Seat:
    """By a player's name, or by a side's for its commander."""
    seats = game.players
    found = [seat for seat in seats if key_of(game.player(seat.player_id).name) == key_of(name)]
    found = found or [s for s in seats if s.role == Role.COMMANDER and s.side == key_of(name)]
    if len(found) != 1:
        names = ", ".join(literal(game.player(seat.player_id).name) for seat in seats)
        raise Refusal(f"{quoted(name)} does not name one player. They are: {names or 'none'}.")
    return found[0]


def _offered(game: OpenGame, side: str | None, old: Seat | None) -> str | None:
    """The side, or None for the umpire's seat, if the caller may offer it."""
    if old is None and side is None:
        if len(game.free_sides) != 1:
            sides = ", ".join(f"`{one.key}`" for one in game.fighting if not one.computer)
            raise Refusal(f"Say which seat to offer: {sides} or `{UMPIRE}`.")
        side = game.free_sides[0].key
    key = old.side if old else None if key_of(side or "") == UMPIRE else game.side(side).key
    if key and (game.side(key).computer or game.side(key).resigned):
        raise Refusal(f"The computer plays {game.side_name(key)}.")
    own = game.own_seat
    if not (own and (own is old or (own.role == Role.COMMANDER and own.side == key))):
        game.as_organiser()
    return key


def _invite(game: OpenGame, typed: str, side: str | None, replacing: str | None) -> Message:
    session, address = game.session, checked_address(typed)
    game.must_be_live()
    old = _seat_named(game, replacing) if replacing else None
    key = _offered(game, side, old)
    if address == checked_address(game.settings.mail_address or ""):
        raise Refusal("That is the referee's own address. A player needs another.")
    _check_not_flooding(game)
    campaign = campaign_with(session, game.row.id)
    first = games_of_campaign(session, campaign.id)[0] if campaign else game.row
    player = enrol(session, Person(MAIL, f"{first.id} {address}"))
    check_may_see(game, player, key) if key else check_free(game, player)
    invitation = next((one for one in _invitations(game) if one.player_id == player.id), None)
    if invitation and invitation.state == InvitationState.DECLINED:
        raise Refusal("That address has declined this game, so I will not write to it again.")
    if invitation and game.now - invitation.made_at < RESEND_AFTER:
        raise Refusal("That address was invited minutes ago. Give the mail time to arrive.")
    if invitation is None:
        invitation = Invitation(
            player_id=player.id, game_id=game.row.id, inviter_id=0, made_at=game.now
        )
        change_key(session, player.id)
    invitation.inviter_id, invitation.side, invitation.state = (
        game.caller_id,
        key,
        InvitationState.OPEN,
    )
    invitation.replaces_id, invitation.made_at = old.player_id if old else None, game.now
    invitation.bounced_at = None
    session.add(invitation)

    part = part_of(game, invitation)
    role = f"play {part}" if key else Role.UMPIRE
    role += f" in place of {who(old)}" if old else ""
    kind = "a battle of a naval campaign" if campaign else "a naval wargame"
    text = (
        f"You are invited by {who(game.caller_id)} to **{role}** in {game.name}: "
        f"{literal(game.row.title)}, {kind} played by mail. "
        "Each side sees only what its own units detect. Every turn I send you a report with a "
        f"plot, and you reply with orders.\n\n{describe_terms(game)}\n\nReply `accept` to take "
        "the seat. If this is not for you, do nothing, or reply `decline`."
    )
    answers = Accept().button("Accept", "primary"), Decline().button("Decline")
    to_player(session, game.now, player, Draft(text=text, buttons=answers))
    announce(game, f"{who(game.caller_id)} has invited someone by mail to {role}.")
    return said(game, f"{literal(address)} is invited to {role}. It counts once they accept.")


def _check_not_flooding(game: OpenGame) -> None:
    today = count_unaccepted(game.session, game.caller_id, game.now - timedelta(days=1))
    is_host = person_of(game.player(game.caller_id)) == HOST
    if not is_host and today >= UNANSWERED_A_DAY:
        raise Refusal(f"{UNANSWERED_A_DAY} of your invitations today are not taken up. Wait a day.")
