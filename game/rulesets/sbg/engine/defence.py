"""Defensive fire: at missiles, one by one or in bulk, and at aircraft (rules 4 and 4.01)."""

from dataclasses import dataclass, field

from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import Step
from game.core.navigation.reckoning import passes_within_nm
from game.rulesets.sbg.book import Weapon, WeaponKind, within
from game.rulesets.sbg.engine import hitting
from game.rulesets.sbg.engine.context import StepContext, apart_nm, tallied
from game.rulesets.sbg.formulas import Need, air_need, bulk_kills
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Flight

LAYERS = ("missile", "gun", "ciws")
Round = tuple[Weapon, int]
"""A weapon, and the place of the mount that fires it."""


@dataclass
class Stand:
    """The defence against one salvo."""

    salvo: Flight
    left: list[str]
    shots: int = 0
    in_bulk: bool = False
    rounds: dict[str, list[str]] = field(default_factory=dict)
    known: list[Step] = field(default_factory=list)
    full: list[Step] = field(default_factory=list)

    @property
    def fire(self) -> list[str]:
        return [f"{name} ({', '.join(tallied(rounds))})" for name, rounds in self.rounds.items()]


def defend(ctx: StepContext, salvo: Flight, target: Fit) -> Stand:
    """The target fires first, then the friends that cover it, nearest first."""
    stand = Stand(salvo, list(salvo.weapons))
    if not salvo.located or ctx.turn.is_phantom(target.id):
        return stand
    friends = [
        fit
        for fit in ctx.active(target.side)
        if fit is not target
        and (fit.craft.orders.cover is None or target.name in fit.craft.orders.cover)
    ]
    ships = [target, *sorted(friends, key=lambda fit: apart_nm(fit, target))]
    ships = [fit for fit in ships if _can_defend(fit)]
    if ctx.bulk:
        for fit in ships:
            _in_bulk(ctx, stand, fit, target)
        return stand
    for layer in LAYERS:
        for fit in ships:
            _one_by_one(ctx, stand, fit, _commit(ctx, stand, fit, target, layer))
    return stand


def _can_defend(fit: Fit) -> bool:
    return fit.domain in (Domain.SURFACE, Domain.LAND) and not fit.cannot_fight


def _available(
    ctx: StepContext, fit: Fit, weapon: Weapon, towards: Point, own: bool
) -> list[Round]:
    """What doctrine and the state of the mounts allow of one weapon."""
    orders = fit.craft.orders
    if not {WeaponKind.GUN: orders.guns, WeaponKind.CIWS: orders.ciws}.get(weapon.kind, True):
        return []
    places = ctx.ready(fit, weapon, False, towards)
    if not (orders.radiate or fit.craft.markers.radar):
        places = [place for place in places if not ctx.needs_radar(fit, weapon, place)]
    if weapon.kind == WeaponKind.MISSILE and not own:
        places = places[: max(0, fit.stores[weapon.name] - orders.reserve)]
    return [(weapon, place) for place in places]


def _spend(ctx: StepContext, fit: Fit, rounds: list[Round]) -> None:
    for weapon, place in rounds:
        ctx.spend(fit, weapon, place)
        fit.craft.markers.radar |= ctx.needs_radar(fit, weapon, place)


def _need(ctx: StepContext, fit: Fit, shot: Round, missile: str) -> Need:
    aimer = fit.aimer(fit.form.mounts[shot[1]])
    return air_need(ctx.book, shot[0], aimer, True, ctx.book.weapons[missile])


def _commit(ctx: StepContext, stand: Stand, fit: Fit, target: Fit, layer: str) -> list[Round]:
    """One layer's fire, all spent before any die is rolled."""
    own, away_nm = fit is target, apart_nm(fit, target)
    support_nm = ctx.book.combat.accuracy.gun_support_nm
    rounds: list[Round] = []
    for weapon in sorted(fit.form.weapons.values(), key=lambda weapon: weapon.needs):
        if weapon.kind != layer or Domain.MISSILE not in weapon.targets:
            continue
        if own or (
            layer != "ciws" and within(away_nm, support_nm if layer == "gun" else weapon.reach_nm)
        ):
            rounds += _available(ctx, fit, weapon, stand.salvo.point, own)
    # Rule 4.01: a mount that could hit none of them does not fire.
    rounds = [r for r in rounds if any(_need(ctx, fit, r, m).chance_pct for m in stand.left)]
    if layer == "missile":
        rounds = rounds[: fit.craft.orders.per_missile * len(stand.left)]
    _spend(ctx, fit, rounds)
    stand.shots += len(rounds)
    if rounds:
        stand.rounds.setdefault(fit.name, []).extend(weapon.name for weapon, _ in rounds)
    return rounds


def _one_by_one(ctx: StepContext, stand: Stand, fit: Fit, rounds: list[Round]) -> None:
    """Rounds are dealt out over the missiles in turn, so two may go for the same one."""
    coming, down = list(stand.left), []
    first = ctx.roll(len(coming), "dealt", fit.id, stand.salvo.id) if rounds else 0
    for number, shot in enumerate(rounds):
        open_to = [n for n, name in enumerate(coming) if _need(ctx, fit, shot, name).chance_pct]
        which = open_to[(first + number) % len(open_to)]
        need = _need(ctx, fit, shot, coming[which])
        roll = ctx.roll(20, "defence", fit.id, stand.salvo.id)
        hit = roll >= need.needed
        if hit and which not in down:
            down.append(which)
        label = f"{fit.name}'s {need.label}, {need.needed}+"
        step = Step(label=label, value=f"d20 = {roll}, {'hit' if hit else 'miss'}", rule="4.5")
        stand.known.append(step)
        stand.full.append(step)
    stand.left = [name for number, name in enumerate(coming) if number not in down]


def _in_bulk(ctx: StepContext, stand: Stand, fit: Fit, target: Fit) -> None:
    rounds = _commit(ctx, stand, fit, target, "missile")
    if not rounds:
        for layer in LAYERS[1:]:
            _one_by_one(ctx, stand, fit, _commit(ctx, stand, fit, target, layer))
        return
    for layer in LAYERS[1:]:
        rounds += _commit(ctx, stand, fit, target, layer)
    if len(rounds) == 1:
        return _one_by_one(ctx, stand, fit, rounds)
    roll = ctx.dice("2D6", "bulk", fit.id, stand.salvo.id)
    theirs = ctx.fits[stand.salvo.by].craft.crew
    kills = bulk_kills(ctx.book, len(rounds), roll, theirs, fit.craft.crew)
    guns = [shot for shot in rounds if shot[0].kind == WeaponKind.GUN]
    for number in range(min(kills, len(stand.left))):
        # Rule 4.01: a gun's kill comes first, from the missiles that it could hit.
        gun = guns[number] if number < len(guns) else None
        slow = [name for name in stand.left if gun and _need(ctx, fit, gun, name).chance_pct]
        among = slow or stand.left
        stand.left.remove(among[ctx.roll(len(among), "downed", stand.salvo.id) - 1])
    stand.in_bulk = True
    ctx.turn.used("bulk defence")
    label = f"{fit.name}, {len(rounds)} shots"
    # The die beside its result would give away the attacker's crew.
    stand.known.append(Step(label=label, value=f"{kills} on target", rule="4.6"))
    told = f"2D6 = {roll}, {theirs} crew against {fit.craft.crew}: {kills} on target"
    stand.full.append(Step(label=label, value=told, rule="4.6"))


def fire_at_aircraft(ctx: StepContext, aircraft: Fit, start: Point) -> None:
    """Rule 4.7: a ship may fire if any part of a located aircraft's move came within range."""
    if not ctx.located(aircraft):
        return
    passes = [
        (passes_within_nm(start, aircraft.craft.point, fit.craft.point), fit)
        for fit in ctx.active(ctx.enemy(aircraft.side))
        if _can_defend(fit) and fit.craft.orders.flak_rounds and ctx.may_fire_on(fit, aircraft)
    ]
    for layer in LAYERS:
        for nearest_nm, fit in sorted(passes, key=lambda pair: pair[0]):
            orders = fit.craft.orders
            if orders.flak_nm is not None and not within(nearest_nm, orders.flak_nm):
                continue
            for weapon in fit.form.weapons.values():
                suits = weapon.kind == layer and Domain.AIR in weapon.targets
                if suits and aircraft.active and within(nearest_nm, weapon.reach_nm):
                    rounds = _available(ctx, fit, weapon, start, own=False)
                    rounds = rounds[: orders.flak_rounds] if layer == "missile" else rounds
                    if rounds:
                        _spend(ctx, fit, rounds)
                        places = [place for _, place in rounds]
                        hitting.fire_directly(ctx, fit, aircraft, weapon, places)
