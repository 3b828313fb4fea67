"""Aircraft in the air: launching, patrols, landing and recovery (16.1, 16.2, 16.7, 16.8)."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import ceil

from game.core.geo.grid import Cell
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book import Book
from game.rulesets.swwas.book.ratings import BOMBERS, FLOAT_PLANE, Aircraft, Role
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.engine.damage import deck_is_open
from game.rulesets.swwas.formulas import words
from game.rulesets.swwas.formulas.tally import Tally, d6_chance
from game.rulesets.swwas.formulas.theatre import TURNS_A_DAY
from game.rulesets.swwas.setup import Quality, Weather
from game.rulesets.swwas.state import Base, Force, Ship, Squadron

Host = Force | Base
Deck = Ship | Base
_RISK_IN_SIX = {"cautious": (0, 0), "normal": (0, 1), "bold": (3, 3)}
"""The chance of a crash that is accepted on each take-off and landing: on patrol, and to strike."""


@dataclass(eq=False)
class Flyer:
    """One step in the air."""

    plane: Aircraft
    squadron: Squadron
    deck: Deck
    host: Host
    duty: str
    over: Cell
    down: bool = False

    @property
    def role(self) -> Role:
        return self.plane.spec.role


@dataclass
class Patrol:
    host: Host
    covers: Host
    flyers: list[Flyer]


def decks(book: Book, host: Host) -> list[Deck]:
    """Those that can fly aircraft off and on."""
    if isinstance(host, Base):
        return [host] * (host.runway > 0)
    return [s for s in host.ships if (deck_is_open(book, s) if s.is_carrier else bool(s.air))]


def all_squadrons(host: Host) -> list[Squadron]:
    return host.air if isinstance(host, Base) else [one for s in host.ships for one in s.air]


def has_radar(host: Host) -> bool:
    return host.radar if isinstance(host, Base) else any(ship.radar for ship in host.ships)


def nation_of(host: Host) -> str:
    return host.nation if isinstance(host, Base) else host.ships[0].nation if host.ships else ""


def strength(book: Book, host: Host, *roles: Role) -> int:
    return sum(s.steps for s in all_squadrons(host) if book.aircraft[s.type].spec.role in roles)


def search_steps(book: Book, host: Host) -> int:
    """By default half the patrol aircraft, since a step flies only every second turn."""
    if host.doctrine.search_steps is not None:
        return host.doctrine.search_steps
    return ceil(strength(book, host, Role.PATROL) / 2)


def cap_steps(book: Book, host: Host) -> int:
    if host.doctrine.cap_steps is not None:
        return host.doctrine.cap_steps
    return ceil(strength(book, host, Role.FIGHTER) / 3)


@dataclass
class Sky:
    ctx: StepContext
    flyers: list[Flyer] = field(default_factory=list)
    caps: list[Patrol] = field(default_factory=list)
    asw: list[Patrol] = field(default_factory=list)
    searches: list[Patrol] = field(default_factory=list)
    shadows: list[tuple[Flyer, Force]] = field(default_factory=list)

    def hosts(self) -> list[Host]:
        return [*self.ctx.forces(), *self.ctx.world.bases]

    def launch_patrols(self) -> None:
        book = self.ctx.book
        for host in self.hosts():
            doctrine = host.doctrine
            for duty, patrols, wanted, over, roles in (
                ("CAP", self.caps, cap_steps(book, host), doctrine.cap_over, [Role.FIGHTER]),
                ("search", self.searches, search_steps(book, host), "", [Role.PATROL, *BOMBERS]),
                ("ASW", self.asw, doctrine.asw_steps, doctrine.asw_over, [Role.PATROL, *BOMBERS]),
            ):
                covers = self.ctx.world.named(host.side, over)
                if not (isinstance(covers, Force | Base) and covers.state == UnitState.ACTIVE):
                    covers = host
                    if over:
                        text = f"{host.name} keeps its {duty} at home, as {over} is gone."
                        self.ctx.fail(host, text, "16.5", instead=[f"{duty} off"])
                        setattr(doctrine, f"{duty.lower()}_over", "")
                if duty == "search" and doctrine.search_steps:
                    roles = [*roles, Role.FIGHTER]
                zones = self.ctx.theatre.distance(host.cell, covers.cell)
                ready = self.available(host, roles) if wanted else []
                steps = [step for step in ready if step.plane.range_zones >= zones]
                if ready and not steps:
                    text = f"{host.name} flies no {duty} over {over}: it is out of range."
                    self.ctx.fail(host, text, "16.5", instead=[duty, f"{duty} off"])
                if flyers := self.launch(steps[:wanted], duty, covers.cell):
                    patrols.append(Patrol(host, covers, flyers))

    def available(self, host: Host, roles: Iterable[Role], strike: bool = False) -> list[Flyer]:
        """Ready steps that its flying doctrine lets go, by role and then longest range first."""
        book, roles, found = self.ctx.book, list(roles), []
        risk = _RISK_IN_SIX[host.doctrine.flying][strike] / 6
        for deck in decks(book, host):
            for squadron in deck.air:
                plane = book.aircraft[squadron.type]
                if plane.spec.role not in roles or not squadron.ready:
                    continue
                one = Flyer(plane, squadron, deck, host, "", host.cell)
                if 1 - d6_chance(self._accident(one, deck, host, True).needs) <= risk + 1e-9:
                    found += [replace(one) for _ in range(squadron.ready)]
        foul = self.ctx.environment(host).foul
        return (
            [] if foul else sorted(found, key=lambda f: (roles.index(f.role), -f.plane.range_zones))
        )

    def launch(self, flyers: list[Flyer], duty: str, over: Cell) -> list[Flyer]:
        if not flyers:
            return []
        host, crashed = flyers[0].host, []
        rolls = self.ctx.rolls("take-off", host.id, sum(f.host is host for f in self.flyers))
        for flyer in flyers:
            flyer.duty, flyer.over = duty, over
            flyer.squadron.ready -= 1
            flyer.squadron.flying += 1
            if rolls.die() < self._accident(flyer, flyer.deck, host, False).needs:
                crashed.append(flyer)
        self.flyers += flyers
        self._write_off(crashed, "crashed on take-off")
        return [flyer for flyer in flyers if not flyer.down]

    def ready_hangars(self) -> None:
        for host in self.hosts():
            for squadron in all_squadrons(host):
                squadron.ready, squadron.hangar = squadron.ready + squadron.hangar, 0

    def land(self, bound_for: dict[Flyer, Host]) -> None:
        """Phase XIV. `bound_for` holds the steps that are on transfer."""
        for host in {flyer.host.id: flyer.host for flyer in self.flyers}.values():
            rolls = self.ctx.rolls("landing", host.id)
            crashed, ditched, saved, diverted = [], [], [], []
            for flyer in [f for f in self.flyers if f.host is host and f.duty]:
                if flyer.down and rolls.die() < self._recovery_needs(flyer):
                    self._write_off([flyer], "")
                elif not (berth := self._berth(flyer, bound_for.get(flyer))):
                    ditched.append(flyer)
                elif not flyer.down and rolls.die() < self._accident(flyer, *berth, True).needs:
                    crashed.append(flyer)
                else:
                    flyer.squadron.flying -= 1
                    squadron_at(berth[0], flyer.squadron).hangar += 1
                    saved += [flyer.plane.name] * flyer.down
                    diverted += [(berth[0].name, flyer.plane.name)] * (berth[0] is not flyer.deck)
            self._write_off(crashed, "crashed on landing")
            self._write_off(ditched, "lost with nowhere to land")
            if saved:
                text = f"{host.name}: {words.steps(saved)} thought lost got home."
                self.ctx.tell(host, EventKind.NOTE, text, "16.8")
            for name in dict.fromkeys(name for name, _ in diverted):
                steps = words.steps(plane for at, plane in diverted if at == name)
                self.ctx.tell(
                    host, EventKind.NOTE, f"{host.name}: {steps} landed at {name}.", "16.2"
                )
        for host in self.hosts():
            for squadron in all_squadrons(host):
                self.ctx.world.salvage(host.side, squadron)

    def salvage(self) -> None:
        """At the end of the day, one roll for each counter of two steps."""
        ctx = self.ctx
        if ctx.theatre.turn_of_day(ctx.turn.time_s) != TURNS_A_DAY:
            return
        for side, ledger in ctx.world.ledgers.items():
            for name, steps in list(ledger.salvage.items()):
                own = [b for b in ctx.world.bases if b.side == side and self._has_room(b)]
                own.sort(key=lambda base: all(squadron.type != name for squadron in base.air))
                needs = ctx.book.figure("recovery", "from salvage")
                back = ctx.rolls("salvage", side, name).hits(ceil(steps / 2), needs)
                if back and own:
                    ledger.salvage[name] -= back
                    squadron_at(own[0], Squadron(type=name)).hangar += back
                    text = f"{words.steps([name] * back)} rebuilt at {own[0].name}."
                    ctx.tell(own[0], EventKind.NOTE, text, "16.8")

    def _accident(self, flyer: Flyer, deck: Deck, host: Host, landing: bool) -> Tally:
        carrier = isinstance(deck, Ship) and deck.is_carrier
        half = isinstance(deck, Ship) and (
            2 * deck.boxes["deck"] < self.ctx.book.ships[deck.of].boxes["deck"]
        )
        green, hit = (
            flyer.squadron.quality == Quality.GREEN,
            deck.deck_hit_s == self.ctx.turn.time_s,
        )
        basing = flyer.plane.spec.basing
        return formulas.accident(
            self.ctx.environment(host), landing, basing, carrier, green, hit, half
        )

    def _recovery_needs(self, flyer: Flyer) -> int:
        ctx = self.ctx
        if flyer.duty == "CAP" and flyer.over == flyer.host.cell:
            row = "CAP over its base"
        elif isinstance(flyer.deck, Base) and ctx.theatre.sea.sea_share(flyer.over) < 0.5:
            row = "over land"
        else:
            row = "over the sea"
        wet = ctx.environment(flyer.host).weather in (Weather.RAIN, Weather.SQUALL)
        more = wet * ctx.book.figure("recovery", "more in Rain or Squall")
        return ctx.book.figure("recovery", row) + more

    def _berth(self, flyer: Flyer, bound_for: Host | None) -> tuple[Deck, Host] | None:
        ctx = self.ctx
        own = [host for host in self.hosts() if host.side == flyer.host.side]
        berths = [(deck, host) for host in own for deck in decks(ctx.book, host)]
        home = [berth for berth in berths if berth[0] is flyer.deck]
        if flyer.plane.name == FLOAT_PLANE or (home and not bound_for):
            return home[0] if home else None
        fit = [
            (deck, host)
            for deck, host in berths
            if (
                host is bound_for
                or ctx.theatre.distance(flyer.over, host.cell) <= flyer.plane.range_zones
            )
            and (
                isinstance(deck, Base) or (deck.is_carrier and flyer.plane.spec.basing == "carrier")
            )
            and (deck is flyer.deck or self._has_room(deck))
        ]
        fit.sort(key=lambda b: (b[1] is not bound_for, ctx.theatre.distance(flyer.over, b[1].cell)))
        return next(iter(fit + home), None)

    def _has_room(self, deck: Deck) -> bool:
        room = deck.capacity if isinstance(deck, Base) else self.ctx.book.ships[deck.of].air_steps
        return sum(squadron.steps for squadron in deck.air) < room

    def _write_off(self, flyers: list[Flyer], fate: str) -> None:
        for flyer in flyers:
            flyer.down, flyer.duty = True, ""
            flyer.squadron.flying -= 1
            flyer.squadron.salvage += 1
            self.ctx.world.salvage(flyer.host.side, flyer.squadron)
        if flyers and fate:
            host, lost = flyers[0].host, words.steps(flyer.plane.name for flyer in flyers)
            self.ctx.tell(host, EventKind.NOTE, f"{host.name}: {lost} {fate}.", "16.7")


def squadron_at(deck: Deck, like: Squadron) -> Squadron:
    for squadron in deck.air:
        if (squadron.type, squadron.quality) == (like.type, like.quality):
            return squadron
    deck.air.append(Squadron(type=like.type, quality=like.quality))
    return deck.air[-1]
