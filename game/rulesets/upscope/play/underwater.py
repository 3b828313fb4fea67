"""Depth charges, ahead-thrown weapons and sweeps (7.1)."""

from game.core.events import Step, Workings
from game.rulesets.upscope import formulas, hexes
from game.rulesets.upscope.conning import charges
from game.rulesets.upscope.paths import Leg, meeting
from game.rulesets.upscope.play import sightings
from game.rulesets.upscope.play.damage import harm
from game.rulesets.upscope.play.round import Round
from game.rulesets.upscope.scene import SUBMARINE
from game.rulesets.upscope.world import Drop, Vessel

_CLOSE_HEXES = 3


def attack(play: Round, escort: Vessel, drop: Drop, leg: Leg) -> None:
    """The escort learns the dice and any oil, but never whether a boat was there (7.13)."""
    if escort.state != "active":
        return
    theatre, book, weapon = play.theatre, play.theatre.book, drop.weapon
    _spend(play, escort, weapon)
    charge = theatre.charge(escort, weapon)
    too_deep = drop.depth > charge.depth
    first, second = formulas.underwater_needs(book, weapon, too_deep)
    dice = [play.d6("underwater", escort.name)]
    if second and dice[0] <= first:
        dice.append(play.d6("underwater", escort.name))
    hit = dice[0] <= first and (not second or dice[-1] <= second)
    points, steps = play.roll_damage(charge.rating, "underwater", escort.name) if hit else (0, [])
    needs = f"{first}{f', then {second}' * bool(second)}"
    deep = [Step(label="Set below its effective depth", value="+1", rule="7.13")] * too_deep
    workings = Workings(
        steps=[*deep, Step(label="Highest die that hits", value=needs, rule="7.15"), *steps],
        chance_pct=formulas.percent(formulas.underwater_chance(book, weapon, too_deep)),
        roll=", ".join(map(str, dice)),
        success=hit,
    )

    under = [
        boat
        for boat in play.world.on_map(SUBMARINE)
        if boat.depth and meeting([leg], play.legs.get(boat.name, []))
    ]
    reached = range(1, charges.THROWER_DEPTH + 1) if not drop.depth else [drop.depth]
    hurt = [boat for boat in under if points and boat.depth in reached]
    oil = bool(hurt) or any(boat.decoy_oil for boat in under)
    name = weapon if weapon in charges.THROWERS else f"pattern {weapon}"
    where = f"in {hexes.number(leg.hex)}{f' at depth {drop.depth}' * bool(drop.depth)}"
    spell = f"{leg.start_s}-{leg.end_s} s"
    result = f"on the mark, for {points} damage to any boat there" if hit else "wide"
    text = f"{escort.name}'s {name} {where}, {spell}: {result}.{' Oil comes up.' * oil}"
    play.tell(escort, "result", text, "7.13", leg.start_s, leg.hex, workings)
    if drop.depth or hit:
        play.disturbed.append(leg.hex)
        play.trace(escort, "disturbed", hexes.around(leg.hex), "")
    play.trace(escort, "weapon", [leg.hex], name + ", oil" * oil)
    _overheard(play, leg, f"Underwater attack {where}, {spell}.{' You leak oil.' * oil}")
    for boat in hurt:
        harm(play, boat, points, f"is caught by {name}", "7.13", leg.start_s, workings)
    if leg.hex in play.world.survivors:
        play.world.survivors = [place for place in play.world.survivors if place != leg.hex]
        text = f"The attack kills the survivors in {hexes.number(leg.hex)}."
        play.tell(escort, "note", text, "7.51", leg.start_s, leg.hex)


def _spend(play: Round, escort: Vessel, weapon: str) -> None:
    play.fought.append(escort.name)
    play.turn.used(weapon if weapon in charges.THROWERS else f"pattern {weapon}")
    if weapon in charges.THROWERS:
        escort.thrower_shots -= 1
        play.world.throws_spent += 1
    elif weapon == "L":
        escort.heavy_charges -= 1
        play.world.charges_spent += 1
    else:
        escort.charges -= int(weapon)
        play.world.charges_spent += int(weapon)


def _overheard(play: Round, leg: Leg, text: str) -> None:
    earshot = play.theatre.book.value("listening", "submarine")
    for boat in play.nearest_each(play.world.on_map(SUBMARINE), leg.hex):
        away = hexes.distance(boat.hex, leg.hex)
        if away <= earshot:
            play.tell(boat, "attack" if away <= _CLOSE_HEXES else "note", text, "7.13", leg.start_s)
            play.trace(boat, "threat", [leg.hex], "attack")


def snags(play: Round) -> list[tuple[int, Vessel, Vessel, Leg]]:
    """Each moment at which a sweep meets a boat shallow enough for it."""
    deepest = play.theatre.book.special["Sweep"].depth
    return [
        (met[0], escort, boat, met[1])
        for escort in play.world.on_map()
        if escort.sweep == "streamed"
        for boat in play.world.on_map(SUBMARINE)
        if 1 <= boat.depth <= deepest
        and (met := meeting(play.legs[escort.name], play.legs[boat.name]))
    ]


def fire_sweep(play: Round, second: int, escort: Vessel, boat: Vessel, leg: Leg) -> None:
    if escort.sweep != "streamed" or not (escort.in_play and boat.in_play):
        return
    escort.sweep = "spent"
    play.world.alarm = True
    play.turn.used("explosive sweep")
    rating = play.theatre.book.special["Sweep"].rating
    points, steps = play.roll_damage(rating, "sweep", escort.name)
    where, workings = hexes.number(leg.hex), Workings(steps=steps)
    text = f"{escort.name}'s sweep snags a submarine in {where} and fires: {points} damage."
    play.tell(escort, "result", text, "7.14", second, leg.hex, workings)
    play.disturbed.append(leg.hex)
    play.trace(escort, "disturbed", hexes.around(leg.hex), "sweep")
    play.turn.observe([sightings.glimpsed(play, escort, leg.hex, "sweep", second, boat)])
    harm(play, boat, points, f"is snagged by a sweep in {where}", "7.14", second, workings)
