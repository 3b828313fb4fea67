"""A campaign's rules, bound to its file and seed. This is all that the referee calls."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from game.core import registry
from game.core.campaign.allotment import AllotmentContext, still_possible
from game.core.campaign.branches import applies, leader
from game.core.campaign.claims import Claims, claims_in, seen_lost, tally
from game.core.campaign.file import END, Battle, Branch
from game.core.campaign.fleets import commissioned, lose_with_bases, service
from game.core.campaign.progress import (
    Account,
    Act,
    Chapter,
    JournalEntry,
    Line,
    Progress,
    Ship,
    Wishes,
)
from game.core.campaign.rules import Staged
from game.core.campaign.setup import CampaignSetup
from game.core.common.dice import Dice
from game.core.common.files import explained
from game.core.common.text import listing, squash
from game.core.errors import Refusal
from game.core.knowledge.contacts import WEAPONS, UnitState
from game.core.match import Match, Setup, TurnResult
from game.core.scenario import Scenario
from game.core.upgrade import table_changes, upgraded
from game.core.view import Outcome

_REHEARSALS = 200


class CampaignRunner:
    """Keeps nothing between calls. It changes the progress that it is given."""

    def __init__(self, setup: CampaignSetup) -> None:
        self.setup = setup
        self.campaign = campaign = setup.campaign
        ruleset = registry.ruleset(campaign.ruleset)
        if ruleset.campaign is None:
            raise Refusal(f"{ruleset.title} has no campaign rules.")
        self.rules_version = ruleset.version
        changes = table_changes(ruleset.id, setup.tables, setup.tables_revision, setup.house_data)
        try:
            self.rules = ruleset.campaign(campaign, upgraded(setup.tables, changes))
        except ValidationError as error:
            raise explained(error, f"{campaign.id} [rules]") from error

    def start(self) -> Progress:
        fleets = {
            side: commissioned(self.campaign, self.rules, side) for side in self.campaign.sides
        }
        return Progress(battle=self.campaign.battles[0].id, fleets=fleets)

    def check(self) -> None:
        """Deploy every battle once, so that a mistake in the last is not found months from now."""
        for battle in self.campaign.battles:
            try:
                Match(self.rehearsal(battle)).start()
                Match(self.rehearsal(battle, everyone=True)).start()
            except Refusal as refusal:
                where = "" if str(refusal).startswith("battle ") else f"battle {battle.id}: "
                raise Refusal(f"{where}{refusal}") from None
            except (AttributeError, KeyError, TypeError) as error:
                # A ruleset adds to `setup` before its engine has had the chance to check it.
                raise Refusal(
                    f"battle {battle.id}: `scenario.setup` lacks a side's table, or has a plain "
                    "value in place of a table or a list."
                ) from error

    def rehearsal(self, battle: Battle, *, everyone: bool = False) -> Setup:
        """The battle with fresh forces and other dice, which holds nothing of this playing."""
        fresh = self.start()
        fresh.battle = battle.id
        forces = {side: self._sailing(fresh, side) for side in fresh.fleets}
        for side, fleet in fresh.fleets.items() if everyone else ():
            away = [ship.name for ship in fleet.ships if battle.id in ship.absent]
            forces[side] = [s for s in fleet.ships if s.name not in away and s.base not in away]
        for attempt in range(_REHEARSALS):
            if scenario := self._stage(battle, forces, Dice(f"rehearsal {attempt}")).scenario:
                return self._setup(scenario, "rehearsal")
        raise Refusal(f"battle {battle.id} can never take place: a side has no force for it.")

    def allotment_context(self, progress: Progress, side: str) -> AllotmentContext:
        navy, fleet = self.campaign.sides[side], progress.fleets[side]
        return AllotmentContext(side, navy, fleet, self.battle(progress), self.rules)

    def battle(self, progress: Progress) -> Battle:
        if progress.battle is None:
            raise Refusal("The campaign is over.")
        return self.campaign.battle(progress.battle)

    def sail(self, progress: Progress) -> Setup | None:
        """Carry out the allotments, and go on to the first battle in which the sides meet.

        None if there is no battle to fight now: the campaign is over, or one was given up and the
        sides must allot again.
        """
        with self._journalled(progress, Act.SAIL):
            return self._sail(progress)

    def conclude(
        self,
        progress: Progress,
        results: Sequence[TurnResult],
        *,
        declared: Outcome | None = None,
        game: str = "",
    ) -> None:
        """After a battle, given all its turns. A `declared` result is no secret."""
        with self._journalled(progress, Act.CONCLUDE, declared=declared, game=game):
            self._conclude(progress, results, declared, game)

    def record(self, progress: Progress, agreed: Account) -> None:
        """After a battle on a real table, with each side's account of its own ships."""
        with self._journalled(progress, Act.RECORD, agreed=agreed):
            self._record(progress, agreed)

    def abandon(self, progress: Progress) -> None:
        with self._journalled(progress, Act.ABANDON):
            progress.battle, progress.abandoned = None, True

    @contextmanager
    def _journalled(self, progress: Progress, act: Act, **inputs: Any) -> Iterator[None]:
        fleets = progress.fleets.items()
        entry = JournalEntry(
            act=act,
            opens=not (progress.journal or progress.chapters or progress.sailed),
            wishes={side: fleet.wishes.model_copy(deep=True) for side, fleet in fleets},
            accounts={side: fleet.account for side, fleet in fleets if fleet.account},
            rules_version=self.rules_version,
            **inputs,
        )
        yield
        progress.journal.append(entry.model_copy(update={"digest": progress.digest()}))

    def _sail(self, progress: Progress) -> Setup | None:
        for fleet in progress.fleets.values():
            fleet.news = []
        while not progress.over:
            battle = self.battle(progress)
            forces = {side: self._carry_out(progress, side) for side in progress.fleets}
            staged = self._stage(battle, forces, Dice(self.setup.seed_for(f"stage/{battle.id}")))
            for side, text in staged.news.items():
                _note(progress, battle, side, text)
            if staged.scenario:
                progress.sailed = {side: [s.name for s in ships] for side, ships in forces.items()}
                return self._setup(staged.scenario, f"battle/{battle.id}")
            if staged.defaulters:
                self._forfeit(progress, battle, list(staged.defaulters))
                return None
            quiet = Chapter(title=battle.title, summary="The sides did not meet.", fought=False)
            self._close(progress, quiet, [], keep_wishes=True)
        return None

    def _conclude(
        self, progress: Progress, results: Sequence[TurnResult], declared: Outcome | None, game: str
    ) -> None:
        last = results[-1]
        outcome = declared or last.state.outcome
        assert outcome
        battle, losses, claims = self.battle(progress), {}, {}
        dice = Dice(self.setup.seed_for(f"after/{battle.id}"))
        for side in progress.fleets:
            claimed = claims_in(result.views[side] for result in results)
            claims[side] = list(claimed.sunk.values())
            losses[side] = self._come_home(progress, side, last, claimed, dice)
            lost = f"Lost: {listing(losses[side]) or 'nothing'}."
            _note(progress, battle, side, f"{lost} Claimed: {tally(claims[side]) or 'nothing'}.")
        best, seen = max(self.campaign.points.values(), default=1), seen_lost(results)
        progress.seen_lost += [name for names in seen.values() for name in names]
        ahead = leader({side: -len(seen.get(side, [])) for side in progress.fleets})
        chapter = Chapter(
            title=battle.title,
            summary=outcome.summary,
            sealed=not declared,
            game=game,
            grades=outcome.grades,
            # Conceding is never the cheaper way to lose.
            points=dict.fromkeys(outcome.winners, best) if declared else self._points(outcome),
            losses=losses,
            claims=claims,
            seen_ahead=ahead,
        )
        self._close(progress, chapter, outcome.winners if declared else [ahead])

    def _record(self, progress: Progress, agreed: Account) -> None:
        battle, losses = self.battle(progress), {}
        for side, fleet in progress.fleets.items():
            fleet.news = []
            sailed = [ship.name for ship in self._carry_out(progress, side)]
            entries = fleet.account.ships if fleet.account else {}
            afloat = [ship for ship in fleet.ships if not ship.lost]
            for ship in (one for one in afloat if one.name in sailed):
                before = ship.model_copy(deep=True)
                if entry := entries.get(ship.name):
                    ship.lost, ship.in_yard = entry.lost, False
                    ship.damage = ship.damage if entry.damage is None else entry.damage
                    ship.stores |= entry.stores
                    ship.broken += entry.broken
                ship.record.append(f"{battle.title}: {service(before, ship, self.rules.spending)}")
            lose_with_bases(fleet, battle)
            losses[side] = [ship.name for ship in afloat if ship.lost]
            progress.seen_lost += losses[side]
            _note(progress, battle, side, f"Lost: {listing(losses[side]) or 'nothing'}.")
        winners = [agreed.winner] if agreed.winner else []
        grades = {
            side: agreed.grade if side == agreed.winner or not winners else "defeat"
            for side in progress.fleets
        }
        outcome = Outcome(summary="It was fought on the table.", grades=grades, winners=winners)
        chapter = Chapter(
            title=battle.title,
            summary=outcome.summary,
            grades=grades,
            points=self._points(outcome),
            losses=losses,
        )
        self._close(progress, chapter, winners)

    def _sailing(self, progress: Progress, side: str) -> list[Ship]:
        return list(
            map(progress.fleets[side].ship, self.allotment_context(progress, side).allot().sailing)
        )

    def _carry_out(self, progress: Progress, side: str) -> list[Ship]:
        fleet, allotment = progress.fleets[side], self.allotment_context(progress, side).allot()
        battle = self.battle(progress)
        for reload in allotment.reloads:
            fleet.stock[reload.store] -= reload.rounds
            ship = fleet.ship(reload.ship)
            ship.stores[reload.store] += reload.rounds
            ship.record.append(f"Took on {reload.rounds} {reload.store}.")
        for ship in fleet.ships:
            ship.in_yard = ship.name in allotment.repairing
        if allotment.repairing:
            line = f"Under repair: {listing(allotment.repairing)}."
            progress.log.append(Line(battle=battle.title, side=side, text=line))
        return [fleet.ship(name) for name in allotment.sailing]

    def _stage(self, battle: Battle, forces: Mapping[str, list[Ship]], dice: Dice) -> Staged:
        hidden = {side: self.rules.hidden(battle, side) for side in forces}
        scenario = self.campaign.scenario_of(battle, hidden)
        try:
            staged = self.rules.stage(battle, scenario, forces, dice)
        except ValidationError as error:
            raise explained(error, f"battle {battle.id}") from error
        if staged.scenario is None:
            return staged
        sides = dict(staged.scenario.sides)
        for side, navy in self.campaign.sides.items():
            away = {squash(name) for listed in navy.units for name in listed.names}
            away -= {squash(ship.name) for ship in forces[side]}
            lines = sides[side].orders.splitlines()
            orders = "\n".join(one for one in lines if squash(one.partition(":")[0]) not in away)
            briefing = f"{sides[side].briefing}\n\n{staged.news.get(side, '')}".strip()
            sides[side] = sides[side].model_copy(update={"orders": orders, "briefing": briefing})
        return Staged(staged.scenario.model_copy(update={"sides": sides}), staged.news)

    def _setup(self, scenario: Scenario, purpose: str) -> Setup:
        setup = Setup.of(
            scenario, self.setup.seed_for(purpose), self.setup.pace, level=self.setup.level
        )
        tables = {"tables": self.setup.tables, "tables_revision": self.setup.tables_revision}
        return setup.model_copy(update=tables | {"uploads": ["data"] * self.setup.house_data})

    def _come_home(
        self, progress: Progress, side: str, last: TurnResult, claims: Claims, dice: Dice
    ) -> list[str]:
        """Returns the side's losses, those of units that the battle itself supplied among them."""
        fleet, battle = progress.fleets[side], self.battle(progress)
        truth = last.truth
        units = {unit.name: unit for unit in self.rules.units_after(truth, last.views[side])}
        afloat = [ship for ship in fleet.ships if not ship.lost]
        fought = [s for s in afloat if s.name in units and s.name in progress.sailed[side]]
        for ship in fought:
            before = ship.model_copy(deep=True)
            notes = self.rules.carry_over(ship, units.pop(ship.name), truth, dice)
            deeds = service(before, ship, self.rules.spending, claims.shared_by(ship.name))
            ship.record.append(" ".join([f"{battle.title}: {deeds}", *notes]))
            for text in notes:
                _note(progress, battle, side, f"{ship.name}: {text}")
        lose_with_bases(fleet, battle)
        others = [
            u.name for u in units.values() if u.state == UnitState.LOST and u.domain not in WEAPONS
        ]
        return [*(ship.name for ship in afloat if ship.lost), *others]

    def _points(self, outcome: Outcome) -> dict[str, int]:
        return {
            side: self.campaign.points.get(grade, int(side in outcome.winners))
            for side, grade in outcome.grades.items()
        }

    def _forfeit(self, progress: Progress, battle: Battle, defaulters: list[str]) -> None:
        winners = [side for side in progress.fleets if side not in defaulters]
        names = listing([self.campaign.sides[side].name for side in defaulters])
        chapter = Chapter(
            title=battle.title,
            summary=f"{names} sent no force.",
            fought=False,
            grades=dict.fromkeys(winners, "victory"),
            points=dict.fromkeys(winners, max(self.campaign.points.values(), default=1)),
        )
        self._close(progress, chapter, winners)

    def _close(
        self, progress: Progress, chapter: Chapter, winners: list[str], *, keep_wishes: bool = False
    ) -> None:
        battle = self.battle(progress)
        progress.chapters.append(chapter)
        progress.sailed = {}
        _note(progress, battle, None, "It was fought." if chapter.sealed else chapter.summary)
        following = self.campaign.battles[self.campaign.place(battle.id) + 1 :]
        plain = Branch(to=following[0].id if following else END)
        branch = next((one for one in battle.next if applies(one, progress, winners)), plain)
        if branch.news:
            _note(progress, battle, None, branch.news)
        progress.battle = None if branch.to == END else branch.to
        for side, fleet in progress.fleets.items():
            wishes, fleet.wishes, fleet.account = fleet.wishes, Wishes(), None
            if progress.over:
                continue
            hours = max(0.0, (self.battle(progress).start - battle.start).total_seconds() / 3600)
            self._rest(progress, battle, side, hours)
            if keep_wishes:
                fleet.wishes = still_possible(self.allotment_context(progress, side), wishes)

    def _rest(self, progress: Progress, battle: Battle, side: str, hours: float) -> None:
        fleet = progress.fleets[side]
        for ship in fleet.ships:
            if ship.lost:
                continue
            for text in self.rules.rest(ship, hours, self.setup.seed_for("repairs")):
                ship.record.append(text)
                _note(progress, battle, side, f"{ship.name}: {text}")
            if self.campaign.sides[side].resupply:
                ship.stores |= {k: full for k, full in ship.full.items() if k not in fleet.stock}


def _note(progress: Progress, battle: Battle, side: str | None, text: str) -> None:
    progress.log.append(Line(battle=battle.title, side=side, text=text))
    for name, fleet in progress.fleets.items():
        if side in (None, name):
            fleet.news.append(text if side else f"{battle.title}: {text}")
