"""Tasks beyond steering: attack, strike, CAP, search, hunt, escort, refuel, return, withdraw."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from game.core.common.text import counted
from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset
from game.core.knowledge.contacts import Contact, Domain, UnitState
from game.core.navigation.reckoning import Estimate, locate
from game.core.navigation.steering import Helm, Memo, Mover, head_for, keep_station
from game.core.orders.model import Command, Position
from game.rulesets.harpoon.book.catalogue import SensorKind, Weapon, WeaponKind
from game.rulesets.harpoon.engine import decoys, flying, profile, seaplanes
from game.rulesets.harpoon.engine.context import OwnPlot, StepContext
from game.rulesets.harpoon.engine.losses import withdraw
from game.rulesets.harpoon.engine.prosecution import (
    hold_fire,
    hostiles,
    nearest_hostile,
    prosecute,
    spare_weapons,
)
from game.rulesets.harpoon.formulas import flight
from game.rulesets.harpoon.formulas.movement import TACTICAL_S
from game.rulesets.harpoon.setup import Posture
from game.rulesets.harpoon.state import Craft

CAP_NM = 80
ESCORT_NM = 30
STRIKE_NM = 60
SEARCH_NM = 30
HUNT_NM = 8
WITHDRAWAL_S = 2700
ALONGSIDE_NM = 3
_PATTERN = 6


@dataclass(frozen=True)
class Sortie:
    ctx: StepContext
    craft: Craft
    command: Command
    mover: Mover
    memo: Memo

    def place(self) -> Estimate | None:
        """Where the mission is: the position given, or where it began."""
        if self.command.has("where"):
            return locate(OwnPlot(self.ctx, self.craft), self.command.position("where"))
        x, y = self.craft.point
        return Estimate((self.memo.setdefault("at_x", x), self.memo.setdefault("at_y", y)))

    def over(self, why: str, failed: bool = True) -> Helm:
        return Helm(self.craft.course_deg, self.mover.speed_kt, why, failed)

    def engage(self, centre: Point, radius_nm: float, *domains: Domain) -> Helm | None:
        """Go for the nearest hostile track in the area that there is a weapon for."""
        contact = nearest_hostile(self.ctx, self.craft, centre, radius_nm, domains)
        if contact is None:
            return None
        if self.craft.posture == Posture.HOLD:
            hold_fire(
                self.ctx, self.craft, contact.track, "it is at weapons hold", ["weapons tight"]
            )
            return None
        helm = self.prosecute(contact)
        return None if helm.ended else helm

    def prosecute(self, contact: Contact) -> Helm:
        how = (self.command.word(name) for name in ("weapon", "mode", "aim"))
        return prosecute(self.ctx, self.craft, self.mover, contact, self.memo, *how)


def _attack(sortie: Sortie) -> Helm:
    track = sortie.command.word("target")
    contact = sortie.ctx.turn.contact(sortie.craft.id, track)
    if contact is None:
        return sortie.over(f"has no {track} left to attack")
    return sortie.prosecute(contact)


def _strike(sortie: Sortie) -> Helm:
    """Fly to the target, attack what is there, and go home when the weapons are gone."""
    ctx, craft = sortie.ctx, sortie.craft
    assert craft.flight
    rounds = sum(craft.stores.values())
    sortie.memo["attacked"] = float(rounds < sortie.memo.setdefault("rounds", rounds))
    place = sortie.place()
    if place:
        sortie.memo["at_x"], sortie.memo["at_y"] = place.point
    elif "at_x" in sortie.memo:
        place = Estimate((sortie.memo["at_x"], sortie.memo["at_y"]))
    if place and profile.loaded(ctx.rules, craft):
        wanted = sortie.command.position("where").track
        contact = ctx.turn.contact(craft.id, wanted) if wanted else None
        if contact and contact.held and not contact.last.destroyed:
            helm = sortie.prosecute(contact)
            if not helm.ended:
                return helm
        if found := sortie.engage(place.point, STRIKE_NM, Domain.SURFACE, Domain.LAND):
            return found
        if not sortie.memo.get("searching"):
            helm = head_for(sortie.mover, place.point, sortie.memo)
            sortie.memo["searching"] = float(bool(helm.ended))
            return replace(helm, ended="")
        if sortie.memo.get("leg", 0) < _PATTERN:
            return _sweep(sortie, place, 12)
    craft.flight.returning = True
    if not sortie.memo.get("attacked"):
        armed = profile.loaded(ctx.rules, craft)
        why = "found nothing that it could strike" if armed else "has no weapons to strike with"
        return sortie.over(f"{why}, and is returning")
    return sortie.over("has finished its strike and is returning", failed=False)


def _cap(sortie: Sortie) -> Helm:
    if (place := sortie.place()) is None:
        return sortie.over("has no station left to guard")
    ctx, craft, radius_nm = sortie.ctx, sortie.craft, sortie.command.number("range", CAP_NM)
    threatened = hostiles(ctx, craft, Domain.AIR).near(place.point, radius_nm)
    if (
        threatened
        and not spare_weapons(ctx, craft, Domain.AIR)
        and (task := ctx.turn.task(craft.id))
    ):
        text = f"{craft.name} is on patrol with no missiles left."
        ctx.hold_up(craft, task, text, "6.3.3", instead=["return"])
    return sortie.engage(place.point, radius_nm, Domain.AIR) or keep_station(
        sortie.mover, place, sortie.memo
    )


def _escort(sortie: Sortie) -> Helm:
    guide = sortie.ctx.own(sortie.craft, sortie.command.word("guide"))
    if guide is None or (guide.state == UnitState.ABOARD and sortie.memo.get("joined")):
        if sortie.craft.flight:
            sortie.craft.flight.returning = True
        return sortie.over("has nobody left to escort")
    sortie.memo["joined"] = float(guide.state == UnitState.ACTIVE)
    if sortie.craft.flight and guide.flight and guide.state == UnitState.ACTIVE:
        sortie.craft.flight.ordered = guide.flight.ordered
    station = Estimate(offset(guide.point, guide.course_deg, 2), guide.course_deg, guide.speed_kt)
    mover = replace(
        sortie.mover, speed_kt=min(sortie.mover.top_kt, max(sortie.mover.speed_kt, guide.speed_kt))
    )
    fight = sortie.engage(guide.point, ESCORT_NM, Domain.AIR) if sortie.craft.flight else None
    return fight or keep_station(mover, station, sortie.memo)


def _search(sortie: Sortie) -> Helm:
    if (place := sortie.place()) is None:
        return sortie.over("has no area left to search")
    return _sweep(sortie, place, sortie.command.number("range", SEARCH_NM))


def _sweep(sortie: Sortie, place: Estimate, radius_nm: float) -> Helm:
    """Round a hexagon, entering it at the nearest corner."""
    memo = sortie.memo
    first_deg = memo.setdefault("first_deg", bearing_deg(place.point, sortie.craft.point))
    corner = offset(place.point, first_deg + 360 / _PATTERN * memo.get("leg", 0), radius_nm)
    helm = head_for(sortie.mover, corner, memo)
    if helm.ended:
        memo["leg"] = memo.get("leg", 0) + 1
    return Helm(helm.course_deg, helm.speed_kt)


def _hunt(sortie: Sortie) -> Helm:
    """Search for submarines with buoys and dips, run down what is found, and attack if hostile."""
    ctx, craft, memo = sortie.ctx, sortie.craft, sortie.memo
    if (place := sortie.place()) is None:
        return sortie.over("has no area left to hunt in")
    radius_nm = sortie.command.number("range", HUNT_NM)
    if craft.flight:
        craft.flight.hovering = False
    if found := sortie.engage(place.point, radius_nm + 25, Domain.SUBMARINE):
        return found
    before = memo.get("leg", 0)
    if craft.flight and memo.get("dip_until", 0) > ctx.now_s:
        craft.flight.hovering = True
        return Helm(craft.course_deg, 0)
    helm = _sweep(sortie, place, radius_nm)
    if craft.flight and memo.get("leg", 0) > before:
        corner = offset(craft.point, helm.course_deg, helm.speed_kt * TACTICAL_S / 3600)
        if any(
            one.array == "dipping" for one in profile.sensors(ctx.rules, craft, SensorKind.SONAR)
        ):
            memo["dip_until"], craft.sonar = ctx.now_s + 3 * TACTICAL_S, True
        buoy = _buoy(ctx, craft)
        if buoy and all(
            one.owner != craft.id or distance_nm(one.point, corner) > 2 for one in ctx.world.buoys
        ):
            decoys.drop_buoy(ctx, craft, buoy, corner, deep=before % 2 == 0)
    return helm


def _buoy(ctx: StepContext, craft: Craft) -> Weapon | None:
    stores = (ctx.book.weapons[name] for name, left in craft.stores.items() if left)
    return next((weapon for weapon in stores if weapon.kind == WeaponKind.BUOY), None)


def _sow(sortie: Sortie) -> Helm:
    """Lay a line or a ring of sonobuoys, as many in a step as it can fly between."""
    ctx, craft, command, memo = sortie.ctx, sortie.craft, sortie.command, sortie.memo
    place, count = sortie.place(), command.whole("count", 1)
    weapon = ctx.book.weapons[command.word("buoy")] if command.has("buoy") else _buoy(ctx, craft)
    here, left_nm = craft.point, sortie.mover.stride_nm
    while (done := int(memo.get("laid", 0))) < count:
        if place is None or weapon is None or not craft.stores.get(weapon.name):
            return sortie.over("cannot lay any more sonobuoys")
        spacing_nm = command.number("spacing", 3)
        if command.has("axis"):
            spot = offset(place.point, command.number("axis"), spacing_nm * done)
        else:
            spot = offset(place.point, 360 * done / count, spacing_nm * (count > 1))
        if distance_nm(here, spot) > left_nm:
            here = offset(here, bearing_deg(here, spot), left_nm)
            break
        here, left_nm, memo["laid"] = spot, left_nm - distance_nm(here, spot), done + 1
        decoys.drop_buoy(ctx, craft, weapon, spot, command.word("depth", "deep") == "deep")
    ended = f"has laid {counted(count, 'sonobuoy')}" if memo.get("laid", 0) >= count else ""
    return Helm(
        bearing_deg(craft.point, here), distance_nm(craft.point, here) * 3600 / TACTICAL_S, ended
    )


def _dip(sortie: Sortie) -> Helm:
    assert sortie.craft.flight
    sortie.craft.flight.hovering = True
    return Helm(sortie.craft.course_deg, 0)


def _refuel(sortie: Sortie) -> Helm:
    """From a tanker (3.3.6.8), or for a helicopter from a ship while hovering (3.3.6.9)."""
    ctx, craft, state = sortie.ctx, sortie.craft, sortie.craft.flight
    assert state
    source = ctx.own(craft, sortie.command.word("guide"))
    if source is None or not source.fighting:
        return sortie.over("has nothing to refuel from")
    helm = keep_station(
        sortie.mover, Estimate(source.point, source.course_deg, source.speed_kt), sortie.memo
    )
    if "until" not in sortie.memo and distance_nm(craft.point, source.point) <= ALONGSIDE_NM:
        seconds = 60 * (5 + ctx.d6("hook-up", craft.id))
        if source.flight:
            method = ctx.platform(source).tanker
            turns = flight.transfer_turns(ctx.book, method, _transfer_kg(ctx, craft, source))
            seconds = TACTICAL_S * (turns + ctx.d6("hook-up", craft.id, "tanker"))
        sortie.memo["until"] = ctx.now_s + seconds
    state.refuelling = "until" in sortie.memo
    if ctx.end_s < sortie.memo.get("until", ctx.end_s + 1):
        return helm
    if source.flight:
        fuel_kg = _transfer_kg(ctx, craft, source)
        source.flight.range_nm = round(
            source.flight.range_nm - fuel_kg / _kg_per_nm(ctx, source), 2
        )
        state.range_nm = round(state.range_nm + fuel_kg / _kg_per_nm(ctx, craft), 2)
    else:
        state.range_nm = state.full_nm
    state.refuelling = False
    ctx.turn.used("refuelling")
    return replace(helm, ended=f"has refuelled from {source.name}")


def _kg_per_nm(ctx: StepContext, craft: Craft) -> float:
    return ctx.platform(craft).fuel_kg / ctx.platform(craft).range_nm


def _transfer_kg(ctx: StepContext, craft: Craft, tanker: Craft) -> float:
    assert craft.flight and tanker.flight
    base = flying.landing_place(ctx, tanker)
    spare_nm = flight.spare_range_nm(
        tanker.flight.range_nm, flying.home_nm(ctx, tanker, base) if base else 0
    )
    wanted_kg = (craft.flight.full_nm - craft.flight.range_nm) * _kg_per_nm(ctx, craft)
    return max(0, min(wanted_kg, spare_nm * _kg_per_nm(ctx, tanker)))


def _return(sortie: Sortie) -> Helm:
    assert sortie.craft.flight
    if flying.landing_place(sortie.ctx, sortie.craft) is None:
        return sortie.over("has nowhere to land")
    sortie.craft.flight.returning = True
    return flying.head_home(sortie.ctx, sortie.craft, sortie.mover)


def _withdraw(sortie: Sortie) -> Helm:
    """Run for home. It leaves the game on getting there, or after 45 minutes (house)."""
    ctx, craft, memo = sortie.ctx, sortie.craft, sortie.memo
    home = ctx.rules.setup.sides[craft.side].home
    away = offset(craft.point, memo.setdefault("away_deg", craft.course_deg + 180), 100)
    mover = sortie.mover if craft.flight else replace(sortie.mover, speed_kt=sortie.mover.top_kt)
    helm = head_for(mover, home or away, memo)
    if (helm.ended and not helm.failed) or ctx.now_s - memo.setdefault(
        "since", ctx.now_s
    ) >= WITHDRAWAL_S:
        ctx.turn.finish(craft.id, f"{craft.name} has withdrawn from the battle.")
        withdraw(ctx, craft)
    return Helm(helm.course_deg, helm.speed_kt)


def _ram(sortie: Sortie) -> Helm:
    ctx, craft, track = sortie.ctx, sortie.craft, sortie.command.word("target")
    place = locate(OwnPlot(ctx, craft), Position(label=track, track=track))
    if place is None:
        return sortie.over(f"has no {track} left to ram")
    ctx.ramming[craft.id] = ctx.turn.subject_of(craft.id, track)
    return keep_station(replace(sortie.mover, speed_kt=sortie.mover.top_kt), place, sortie.memo)


MISSIONS: dict[str, Callable[[Sortie], Helm]] = {
    "attack": _attack,
    "strike": _strike,
    "cap": _cap,
    "escort": _escort,
    "search": _search,
    "hunt": _hunt,
    "sow": _sow,
    "hover": _dip,
    "alight": lambda sortie: seaplanes.alight(sortie.ctx, sortie.craft),
    "refuel": _refuel,
    "return": _return,
    "withdraw": _withdraw,
    "ram": _ram,
}
