"""Builds the vessels that a scenario lists."""

from collections import Counter

from game.core.common.text import shorten, suggestion
from game.core.errors import Refusal
from game.core.knowledge.contacts import UnitState
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.formulas.fit import THROWER_SHOTS
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.setup import SUBMARINE, SURFACE, Entry, Setup
from game.rulesets.upscope.state import Tube, Vessel, World
from game.rulesets.upscope.tactics.commands import faces_in

_COPIED = ("crew", "speed", "depth", "enters", "leaves", "zone", "top_speed", "lock", "towed_by")


def deploy(theatre: Theatre, setup: Setup) -> World:
    serials: Counter[str] = Counter()
    vessels = [
        vessel
        for side, force in setup.forces.items()
        for entry in force.vessels
        for vessel in commission(theatre, side, force.nation, entry, serials)
    ]
    return World(
        vessels=vessels,
        setting_up=any(vessel.zone and not vessel.enters for vessel in vessels),
        may_fire=[] if theatre.scene.cup else [SUBMARINE, SURFACE],
    )


def commission(
    theatre: Theatre, side: str, nation: str, entry: Entry, serials: Counter[str] | None = None
) -> list[Vessel]:
    """The vessel, then its aircraft. They take the next `serials`, or else their ship's name."""
    modern = theatre.scene.modern
    class_name = theatre.book.class_named(entry.class_name, modern)
    spec = theatre.book.classes[class_name]
    if (spec.kind == "submarine") != (side == SUBMARINE):
        raise Refusal(f"{entry.name}: a {class_name} cannot serve on the {side} side.")
    vessel = Vessel(
        side=side,
        name=entry.name,
        class_name=class_name,
        kind=spec.kind,
        nation=spec.nation or nation,
        state="waiting" if entry.enters else "active",
        hex=hexes.numbered(entry.hex),
        facing=hexes.FACINGS.index(entry.facing),
        durability=entry.durability or spec.durability,
        damage=entry.damage,
        old_damage=entry.damage,
        in_convoy=not (modern or entry.towed_by or spec.kind in ("escort", "submarine")),
        has_sonar=entry.sonar,
        ordered_speed=entry.speed,
        ordered_depth=entry.depth,
        guns="hold" if spec.kind == "submarine" else "free",
        **{field: getattr(entry, field) for field in _COPIED},
    )
    if vessel.left < 1:
        raise Refusal(f"{entry.name}'s damage must be less than her durability.")
    if vessel.flies:
        vessel.ordered_speed = spec.speed
    elif not modern:
        _arm(theatre, vessel, entry)
    if (entry.depth and not vessel.is_boat) or entry.speed > theatre.top_speed(vessel, entry.depth):
        raise Refusal(f"{entry.name} cannot make speed {entry.speed} at depth {entry.depth}.")
    inward = entry.speed and faces_in(theatre, vessel, vessel.hex, vessel.facing)
    if entry.enters and not modern and not inward:
        raise Refusal(f"{entry.name} must enter under way, on an edge hex, facing inward.")
    vessels = [vessel]
    for kind, count in spec.aircraft.items() if entry.aircraft else ():
        for number in range(1, count + 1):
            name = f"{entry.name[:17]} {kind} {number}"
            if serials is not None:
                serials[kind] += 1
                name = f"{kind} {serials[kind]}"
            aboard = Entry.model_validate({"name": name, "class": kind, "hex": entry.hex})
            (aircraft,) = commission(theatre, side, nation, aboard)
            aircraft.state, aircraft.parent = UnitState.ABOARD, entry.name
            vessels.append(aircraft)
    return vessels


def _arm(theatre: Theatre, vessel: Vessel, entry: Entry) -> None:
    fit = theatre.fit(vessel)
    carried = fit.spec.charges if entry.charges is None else entry.charges
    vessel.charges = carried if fit.charge else 0
    vessel.heavy_charges = int("L" in fit.patterns)
    vessel.thrower_shots = THROWER_SHOTS if fit.thrower else 0
    if not vessel.is_boat:
        return
    vessel.torpedo = entry.torpedo or next(iter(fit.torpedoes), "")
    if vessel.torpedo not in fit.torpedoes:
        hint = suggestion(entry.torpedo, fit.torpedoes)
        raise Refusal(f"{entry.name} has no torpedo “{shorten(entry.torpedo)}” at this date.{hint}")
    vessel.fixed_load = bool(entry.torpedo)
    total = fit.spec.torpedoes if entry.torpedoes is None else entry.torpedoes
    ends = ["bow"] * fit.spec.bow_tubes + ["stern"] * fit.spec.stern_tubes
    vessel.tubes = [Tube(end=end, loaded=place < total) for place, end in enumerate(ends)]
    vessel.reloads = max(0, total - len(ends))


def store_fields(theatre: Theatre, vessel: Vessel) -> dict[str, str]:
    """Each store's name, and the field that counts it."""
    fit = theatre.fit(vessel)
    fields = {
        "Reloads": "reloads" * bool(vessel.tubes),
        "Depth charges": "charges" * bool(fit.patterns),
        "Pattern L": "heavy_charges" * ("L" in fit.patterns),
        fit.thrower: "thrower_shots" * bool(fit.thrower),
    }
    return {name: field for name, field in fields.items() if field}
