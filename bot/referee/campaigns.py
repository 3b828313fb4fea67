"""The use cases of campaigns."""

import gzip
import secrets
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from sqlmodel import Session

from bot.referee.email.invitations import Invitations, offer_seats
from bot.referee.games.after_battle import create_part
from bot.referee.games.before_battle import announce_log, move_on
from bot.referee.games.between_battles import open_interlude
from bot.referee.games.seating import seat_player
from bot.referee.games.stored_campaign import StoredCampaign, campaign_at
from bot.referee.lobby.joining import seat_organiser
from bot.referee.model.buttons import GameAction
from bot.referee.model.callers import HOST, LOCAL, Caller, Person, key_of
from bot.referee.model.errors import Refusal, passing_on_refusals, quoted
from bot.referee.model.first_steps import OpenCampaign
from bot.referee.model.messages import Choice, File, Message, choices, literal
from bot.referee.model.terms import NewGame, Venue
from bot.referee.orders import allotments, intake
from bot.referee.orders.allotment_panel import AllotmentPanel
from bot.referee.orders.allotments import must_be_between_battles
from bot.referee.reports.campaign_history import ExportCampaign, campaign_archive_of, history_of
from bot.referee.store.backend import UseCases, enrol
from bot.referee.store.enqueue import announce, said, tell, who
from bot.referee.store.open_game import OpenGame
from bot.referee.store.presses import on_press
from bot.referee.store.search import within_reach
from bot.referee.store.text_commands import text_command
from bot.referee.turns.resolve import begin, run_turn
from bot.referee.worker.drawing import as_one
from game.core.authoring.checking import Checked
from game.core.campaign import builtin
from game.core.campaign.progress import Account
from game.core.campaign.reading import named, read_account
from game.core.campaign.runner import CampaignRunner
from game.core.campaign.setup import CampaignSetup
from game.core.variety.file import AS_PRINTED
from renders.campaign import write_log, write_service_record
from renders.markup import one_line
from storage.campaigns import Campaign, campaign_named, campaign_with, games_of_campaign
from storage.kinds import Phase
from storage.packing import FORMAT, pack
from storage.players import player_at

LONGEST_NAME = 45
"""It leaves room in a game's name for the part's number."""

_WHERE: dict[Venue, str] = {
    Venue.HERE: "I referee its battles: each begins at the deadline, or once everyone is ready.",
    Venue.TABLE: "Its battles are fought on a real table, and entered with `/campaign record`.",
}


class ChooseWhere(GameAction, verb="fought"):
    where: Venue


class Campaigns(UseCases):
    def catalogue(self, _: Caller | None = None) -> Message:
        """The campaigns that can be opened."""
        lines = [
            f"- **{literal(one.title)}** `{one.id}`, {literal(f'{one.length}. {one.summary}')}"
            for one in builtin.campaigns()
        ]
        return Message("\n".join(["Open one with `/campaign new`.", *lines])).fitted()

    def file_choices(self, typed: str) -> list[Choice]:
        return choices((Choice(f"{c.title} ({c.id})", c.id) for c in builtin.campaigns()), typed)

    def campaign_choices(self, caller: Caller, typed: str) -> list[Choice]:
        with self.backend.database.read() as session:
            found = _reachable(session, caller)
            return choices((Choice(one.name, one.name) for one in reversed(found)), typed)

    def ship_choices(self, caller: Caller, typed: str) -> list[Choice]:
        with self.backend.read_for(self._at_latest_game(caller)) as game:
            squadrons = campaign_at(game).known_to(game.own_seat).squadrons
        return choices((Choice(s.name, s.name) for one in squadrons for s in one.ships), typed)

    def winner_choices(self, caller: Caller, typed: str) -> list[Choice]:
        with self.backend.read_for(self._at_latest_game(caller)) as game:
            sides = [Choice(side.name, side.key) for side in game.sides]
        return choices([*sides, Choice("A draw", "draw")], typed)

    def grade_choices(self, caller: Caller, typed: str) -> list[Choice]:
        with self.backend.read_for(self._at_latest_game(caller)) as game:
            return choices((Choice(one, one) for one in _grades(campaign_at(game))), typed)

    def open(
        self,
        caller: Caller,
        wanted: NewGame,
        file: File | None = None,
        seed: str | None = None,
        where: Venue | None = None,
    ) -> Message:
        """Open the campaign that `wanted.scenario` names, or one from a file. See `Lobby.open`.

        With no `where`, its organiser is asked.
        """
        if wanted.umpire and (wanted.side or wanted.solo):
            raise Refusal("An umpire sees everything, and so cannot also take a side.")
        if caller.place is None and not wanted.solo:
            raise Refusal("Open it in a server's channel, where others can join, or go solo.")
        own = None
        if files := [*filter(None, [file]), *wanted.files]:
            with passing_on_refusals():
                built_in = builtin.campaign(wanted.scenario) if wanted.scenario else None
            own = self.backend.checker.check(caller.person, files, built_in, draw=False)
        runner = _runner(wanted, own.checked if own else None, seed)
        with self.backend.transaction() as session:
            player = enrol(session, caller.person)
            campaign = _store(session, runner, wanted.name)
            campaign.row.on_table = where == Venue.TABLE
            row = create_part(session, self.backend.clock(), player, caller.place, wanted, campaign)
            with self.backend.lock_game(session, row.id, player) as game:
                if file:
                    known = f"{who(player.id)} uploaded this campaign, and knows all that is in it."
                    announce(game, known)
                opened = said(game, seat_organiser(game, wanted))
                if where is None and not wanted.solo:
                    opened = _asking_where(game, opened)
        return replace(opened, text=f"{opened.text}\n{own.summary.text}") if own else opened

    @on_press(OpenCampaign)
    def _open_pressed(self, caller: Caller, pressed: OpenCampaign) -> Message:
        solo = bool(pressed.side)
        caller, place = Caller(caller.person) if solo else caller, not solo and caller.place
        with self.backend.database.read() as session:
            for row in (one for one in _reachable(session, caller) if not one.over):
                first = games_of_campaign(session, row.id)[0]
                is_here = first.place == (place.id if place else None)
                if is_here and not first.turn and first.scenario.startswith(f"{pressed.campaign}-"):
                    raise Refusal(f"That is open already, as **{literal(row.name)}**.")
        deadline = "none" if solo else "24h"
        return self.open(
            caller, NewGame(pressed.campaign, None, deadline, side=pressed.side, solo=solo)
        )

    @text_command(r"campaign battles (?P<where>here|table)")
    def fight(self, caller: Caller, where: Venue) -> Message:
        """Organiser: say where battles are fought, from the next one on."""
        with self.backend.write_for(self._at_latest_game(caller)) as game:
            game.as_organiser()
            game.must_be_live()
            campaign = campaign_at(game)
            if campaign.row.on_table != (where == Venue.TABLE):
                campaign.row.on_table = where == Venue.TABLE
                announce(game, _WHERE[where], to_players=True)
                if game.between_battles:
                    open_interlude(game, campaign)
            return said(game, f"{campaign.name}: {_WHERE[where]}")

    @on_press(ChooseWhere)
    def _where_pressed(self, caller: Caller, pressed: ChooseWhere) -> Message:
        return self.fight(caller, pressed.where)

    def open_by_mail(
        self, wanted: NewGame, own: Checked | None, offers: Sequence[tuple[str, str]]
    ) -> Message:
        """The host opens a campaign with no channel. Sides not offered go to the computer."""
        Invitations(self.backend).must_have_mail()
        runner = _runner(wanted, own, None)
        with self.backend.transaction() as session:
            host, campaign = enrol(session, HOST), _store(session, runner, wanted.name)
            row = create_part(session, self.backend.clock(), host, None, wanted, campaign)
            with self.backend.lock_game(session, row.id, host) as game:
                return offer_seats(game, offers)

    def open_local(
        self, wanted: NewGame, own: Checked | None, seed: str | None, computer: Sequence[str] = ()
    ) -> list[str]:
        """At the host's keyboard, with no clock. Returns the sides to play."""
        runner = _runner(wanted, own, seed)
        with self.backend.transaction() as session:
            if campaign_named(session, key_of(wanted.name or "")):
                raise Refusal(f"There is a campaign {quoted(wanted.name or '')} already.")
            host, campaign = enrol(session, HOST), _store(session, runner, wanted.name)
            row = create_part(session, self.backend.clock(), host, None, wanted, campaign)
            with self.backend.lock_game(session, row.id, host) as game:
                seat_organiser(game, replace(wanted, umpire=True))
                for side in computer:
                    game.side(side).computer = True
                for free in game.free_sides:
                    seat_player(game, enrol(session, Person(LOCAL, free.key, free.key)), free.key)
                begin(game)
                return [side.key for side in game.manned]

    def current_game(self, name: str) -> str:
        """For the host: the name of the game that a campaign has reached."""
        with self.backend.database.read() as session:
            if row := campaign_named(session, key_of(name)):
                return games_of_campaign(session, row.id)[-1].name
        raise Refusal(f"There is no campaign {quoted(name)}. `flagplot games` lists their parts.")

    def status(self, caller: Caller) -> Message:
        """The standings, and the caller's own fleet and allotment."""
        with self.backend.read_for(self._at_latest_game(caller)) as game:
            return allotments.status(game).message

    def allot(self, caller: Caller, text: str, *, strict: bool = False) -> Message:
        """Returns the receipt or, if `strict` and a line was refused, raises it once stored."""
        with self.backend.write_for(self._at_latest_game(caller)) as game:
            taken = allotments.take(game, intake.text_of(text, ()))
        receipt = as_one(taken.answers)
        if strict and taken.refused:
            raise Refusal(receipt.text)
        return receipt

    def open_allotment(self, caller: Caller) -> Message:
        """The same, from lists."""
        return AllotmentPanel(self.backend).open(self._at_latest_game(caller))

    def next(self, caller: Caller) -> Message:
        """A player is ready for the next battle. The umpire starts it without waiting."""
        with self.backend.write_for(self._at_latest_game(caller)) as game:
            must_be_between_battles(game)
            if game.awaits_table and not game.is_local:
                raise Refusal(
                    "This battle is fought on a table: enter it with `/campaign record`. The "
                    "organiser can have me referee it, with `/campaign battles`."
                )
            if game.umpire is None or game.umpire is not game.own_seat:
                return allotments.take(game, "ready").answers[0].message
            game.row.forced = True
            announce(game, "The umpire has closed the allotment.", to_players=True)
        run_turn(self.backend, game.row.id)
        with self.backend.read_game(game.row.id) as game:
            if game.row.phase == Phase.RUNNING:
                return Message(f"{game.name} has begun: {literal(game.row.title)}.")
            return allotments.status(game).message

    @text_command(
        r"campaign record (?P<winner>[^,:]+)(?:, ?(?P<grade>[^:]+))?(?:: ?(?P<ships>.+))?"
    )
    def record(
        self,
        caller: Caller,
        winner: str,
        grade: str | None = None,
        ships: str = "",
        side: str | None = None,
    ) -> Message:
        """Enter the next battle as fought on a real table. Each side answers for its own ships.

        `winner` is a side or `draw`. Only the umpire gives a `side`, to enter its account for it.
        """
        with self.backend.write_for(self._at_latest_game(caller)) as game:
            campaign = campaign_at(game)
            must_be_between_battles(game)
            by_umpire = game.umpire is not None and game.umpire is game.own_seat
            if by_umpire and not side:
                raise Refusal("As umpire, name the side whose account this is, and enter both.")
            own = game.side(side if by_umpire else game.as_commander().side).key
            if side and game.side(side).key != own:
                raise Refusal("Each side enters the account of its own ships.")
            victor = None if key_of(winner) in ("draw", "nobody") else game.side(winner).key
            with passing_on_refusals():
                entered = read_account(
                    campaign.runner.allotment_context(campaign.progress, own), ships
                )
                grades = _grades(campaign)
                grade = grade or ("victory" if "victory" in grades else "")
                said_grade = named(grade, grades, "grade") if victor else "draw"
            account = Account(winner=victor, grade=said_grade, ships=entered)
            campaign.progress.fleets[own].account = account
            campaign.save()
            return said(game, _settle_accounts(game, campaign, own, account))

    @text_command(r"campaign ship (?P<ship>.+)")
    def service_record(self, caller: Caller, ship: str) -> Message:
        """One of the caller's own units; at the end, anyone's."""
        with self.backend.read_for(self._at_latest_game(caller)) as game, passing_on_refusals():
            situation = campaign_at(game).known_to(game.own_seat)
            ships = {one.name: one for squadron in situation.squadrons for one in squadron.ships}
            if not ships:
                raise Refusal("You have no units of your own in this campaign.")
            found = ships[named(ship, ships, "unit")]
            return Message(write_service_record(situation, found)).fitted()

    @text_command("campaign log")
    def log(self, caller: Caller) -> Message:
        """What the caller may know of every battle so far; at the end, with its history."""
        with self.backend.read_for(self._at_latest_game(caller)) as game:
            campaign = campaign_at(game)
            told = Message(f"{campaign.name}\n{write_log(campaign.known_to(game.own_seat))}")
            if not campaign.progress.over:
                return told.fitted()
            history = history_of(game)
        undrawn = replace(history, message=replace(told, buttons=history.message.buttons))
        return self.backend.animators.call(undrawn.drawn)

    @text_command("campaign archive")
    def archive(self, caller: Caller) -> Message:
        """A finished campaign in one file, with its battles."""
        with self.backend.read_for(self._at_latest_game(caller)) as game:
            whole = campaign_archive_of(game)
        file = File("campaign.json.gz", gzip.compress(whole.to_bytes(), mtime=0))
        text = "`flagplot verify` replays its battles, and every roll between them."
        return Message(f"**{literal(whole.name)}**: {text}", (file,))

    @on_press(ExportCampaign)
    def _archive_pressed(self, caller: Caller, _: ExportCampaign) -> Message:
        return self.archive(caller)

    def _at_latest_game(self, caller: Caller) -> Caller:
        """At the latest game of the campaign that the caller means, by its name or a part's."""
        with self.backend.database.read() as session:
            found = _reachable(session, caller)
            parts = {row.id: games_of_campaign(session, row.id) for row in found}
            if caller.game is not None:
                wanted = key_of(caller.game)
                found = [r for r in found if wanted in (r.key, *(g.key for g in parts[r.id]))]
            if not found:
                name = f" {quoted(caller.game)}" if caller.game else ""
                raise Refusal(
                    f"There is no campaign{name} here or among yours. `/campaign list` shows "
                    "those that you can open."
                )
            place = caller.place.id if caller.place else ""
            found = [row for row in found if parts[row.id][-1].place == place] or found
            live = [row for row in found if not row.over] or found[-1:]
            if len(live) > 1:
                names = ", ".join(quoted(row.name) for row in live)
                raise Refusal(f"Which campaign? Give one as the `game` option: {names}.")
            return replace(caller, game=parts[live[0].id][-1].name)


def _asking_where(game: OpenGame, opened: Message) -> Message:
    question = (
        "**Where will its battles be fought?** I referee them unless you say that they are on a "
        "real table. `/campaign battles` changes that later."
    )
    buttons = (
        ChooseWhere(game.row.id, Venue.HERE).button("Here, by post", "primary"),
        ChooseWhere(game.row.id, Venue.TABLE).button("On a table", "primary"),
    )
    return replace(opened, text=f"{opened.text}\n\n{question}", buttons=buttons)


def _reachable(session: Session, caller: Caller) -> list[Campaign]:
    player = player_at(session, caller.person.door, caller.person.id)
    rows = (campaign_with(session, game.id) for game in within_reach(session, caller, player))
    return sorted({row.id: row for row in rows if row}.values(), key=lambda row: row.id)


def _runner(wanted: NewGame, own: Checked | None, seed: str | None) -> CampaignRunner:
    """`own` is what a `Checker` made of the organiser's files."""
    is_own = own is not None and "scenario" in own.uploads
    if is_own == bool(wanted.scenario):
        raise Refusal("Choose a campaign, or else attach a campaign file.")
    if own and not own.campaign:
        raise Refusal(
            "That file is a scenario: it has no [[battles]]. Open it with `/game new` or "
            "`flagplot new`."
        )
    with passing_on_refusals():
        campaign = (own and own.campaign) or builtin.campaign(wanted.scenario)
        seed = secrets.token_hex(32) if seed is None else seed
        campaign = campaign.as_printed() if wanted.options == AS_PRINTED else campaign
        setup = CampaignSetup.of(campaign, seed, wanted.pace, wanted.level)
        if own and own.changes:
            setup = setup.model_copy(update={"tables": own.tables, "house_data": True})
        return CampaignRunner(setup)


def _store(session: Session, runner: CampaignRunner, typed: str | None) -> StoredCampaign:
    setup = runner.setup
    name = one_line(typed or setup.campaign.id.partition("/")[2])
    if not key_of(name) or len(name) > LONGEST_NAME:
        raise Refusal(
            f"{quoted(name)} will not do as a campaign's name: it needs a letter or a digit, and "
            f"at most {LONGEST_NAME} characters."
        )
    numbered = (f"{name}-{number}" if number > 1 else name for number in count(1))
    name = next(one for one in numbered if campaign_named(session, key_of(one)) is None)
    row = Campaign(
        name=name,
        key=key_of(name),
        format=FORMAT,
        charter=pack(setup.model_dump_json(by_alias=True)),
        commitment=setup.commitment(),
        progress=b"",
    )
    campaign = StoredCampaign(row, runner, runner.start())
    campaign.save()
    session.add(row)
    session.flush()
    return campaign


def _grades(campaign: StoredCampaign) -> list[str]:
    return list(campaign.runner.campaign.points) or ["victory"]


def _settle_accounts(game: OpenGame, campaign: StoredCampaign, own: str, account: Account) -> str:
    """The battle is entered once both sides give the same result. The computer gives none."""
    [other] = [side for side in game.sides if side.key != own]
    theirs = campaign.progress.fleets[other.key].account
    result = "a draw"
    if account.winner:
        result = f"a {literal(account.grade)} for {game.side_name(account.winner)}"
    agreed = theirs and (theirs.winner, theirs.grade) == (account.winner, account.grade)
    if not (agreed or other.computer):
        name = game.side_name(other.key)
        asked = f"{game.side_name(own)} has entered {literal(game.row.title)} as {result}"
        tell(game, game.crew(other.key), f"{asked}. `/campaign record` the same, if you agree.")
        state = f"{name} has given another result" if theirs else f"{name} has yet to give one"
        otherwise = " Unless you agree by the deadline, the battle is fought here."
        return f"I have your account: {result}. {state}.{otherwise * bool(game.row.deadline)}"
    told = len(campaign.progress.log)
    announce(game, f"{literal(game.row.title)} is entered as {result}.")
    campaign.runner.record(campaign.progress, account)
    campaign.save()
    announce_log(game, campaign, told)
    move_on(game, campaign)
    return f"The battle is entered as {result}."
