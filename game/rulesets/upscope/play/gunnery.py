"""Gunfire, starshell and collisions: all that happens between vessels on the surface (7.3, 7.4)."""

from collections.abc import Callable
from functools import partial
from itertools import combinations

from game.core.events import Workings
from game.core.text import counted
from game.rulesets.upscope import formulas, hexes
from game.rulesets.upscope.formulas import GunAttack
from game.rulesets.upscope.paths import meeting
from game.rulesets.upscope.play import sightings
from game.rulesets.upscope.play.damage import harm
from game.rulesets.upscope.play.round import Round
from game.rulesets.upscope.theatre import Theatre
from game.rulesets.upscope.world import Vessel


def gun_attack(
    theatre: Theatre, vessel: Vessel, away: int, dark: bool, at_boat: bool, unarmed: bool
) -> GunAttack:
    fit = theatre.fit(vessel)
    return GunAttack(
        rating=fit.gun,
        hexes=away,
        sea=theatre.scene.sea,
        dark=dark,
        crew=vessel.crew,
        radar=bool(fit.radar and fit.radar.lays_guns),
        target="submarine" if at_boat else "unarmed ship" if unarmed else "ship",
    )


def open_fire(play: Round) -> list[Callable[[], None]]:
    """Rolled before anyone moves. The damage that it returns lands afterwards (7.32)."""
    board = play.theatre.board
    surfaced = [v for v in play.world.on_map() if not v.depth and board.holds(v.hex)]
    busy = [vessel.name for vessel in surfaced if _starshell(play, vessel)]
    falling = []
    for vessel in surfaced:
        if vessel.name in busy or vessel.guns == "hold" or not play.theatre.fit(vessel).gun:
            continue
        targets = [
            other
            for other in surfaced
            if other.side != vessel.side
            and hexes.distance(vessel.hex, other.hex) <= play.sight(other.hex)
            and (vessel.guns == "free" or _is_named(play, vessel, other))
        ]
        if targets:
            target = min(targets, key=lambda one: (hexes.distance(vessel.hex, one.hex), one.hex))
            falling.append(_shoot(play, vessel, target))
    return falling


def _is_named(play: Round, vessel: Vessel, other: Vessel) -> bool:
    contact = play.turn.contact(vessel.id, vessel.guns)
    known = bool(contact and contact.last.identified)
    return known and play.turn.subject_of(vessel.id, vessel.guns) == other.id


def _starshell(play: Round, vessel: Vessel) -> bool:
    orders = [command for command in vessel.missions if command.verb == "starshell"]
    point = play.turn.locate(vessel.id, orders[-1].position("place")) if orders else None
    if point is None:
        return False
    place = play.theatre.board.hex(point)
    play.lit += hexes.around(place)
    play.turn.used("starshell")
    text = f"{vessel.name} fires starshell over {hexes.number(place)}."
    play.tell(vessel, "fire", text, "7.32", 0, place)
    play.trace(vessel, "sensor", hexes.around(place), "starshell")
    return True


def _glimpse(play: Round, observer: Vessel, target: Vessel, second: int) -> str:
    """A vessel that is fired on or struck is seen, though it may have only just surfaced."""
    if not play.track_on(observer, target):
        time_s = play.turn.time_s + second
        seen = sightings.identified(play, observer, target, "lookout", "8.3", time_s=time_s)
        play.turn.observe([seen])
        play.world.alarm |= target.is_boat
    return play.known_as(observer, target)


def _shoot(play: Round, vessel: Vessel, target: Vessel) -> Callable[[], None]:
    theatre, away = play.theatre, hexes.distance(vessel.hex, target.hex)
    dark = theatre.scene.is_night(play.world.turn) and target.hex not in play.lit
    attack = gun_attack(theatre, vessel, away, dark, target.is_boat, not theatre.fit(target).gun)
    needs, die = attack.needs(theatre.book), play.d6("gun", vessel.name)
    hit = die <= needs
    points, steps = play.roll_damage(attack.rating, "gun", vessel.name) if hit else (0, [])
    workings = Workings(
        steps=[*attack.steps(theatre.book), *steps],
        chance_pct=formulas.percent(needs / 6),
        roll=str(die),
        success=hit,
    )
    play.turn.used("guns")
    label = _glimpse(play, vessel, target, 0)
    result = f"a hit, for {points} damage" if hit else "a miss"
    text = f"{vessel.name} fires her guns at {label}, {counted(away, 'hex')} off: {result}."
    play.tell(vessel, "result", text, "7.33", 0, target.hex, workings)
    cause = f"is {'hit' if hit else 'missed'} by gunfire from {hexes.number(vessel.hex)}"
    return partial(harm, play, target, points, cause, "7.33", None, workings)


def collisions(play: Round) -> None:
    surfaced = [v for v in play.world.on_map() if not v.depth and v.name in play.legs]
    blows = []
    for one, other in combinations(surfaced, 2):
        lashed = one.towed_by == other.name or other.towed_by == one.name
        met = meeting(play.legs[one.name], play.legs[other.name])
        if lashed or not met or not (one.speed or other.speed):
            continue
        play.turn.used("ramming")
        for struck, by in ((one, other), (other, one)):
            target_type = play.theatre.fit(by).card.target_type
            rating = formulas.ramming_rating(play.theatre.book, target_type, by.speed)
            points, steps = play.roll_damage(rating, "ram", by.name, struck.name)
            label = by.name if by.side == struck.side else _glimpse(play, struck, by, 90)
            cause = f"collides with {label} in {hexes.number(met[1].hex)}"
            blows.append((struck, points, cause, Workings(steps=steps)))
            if by.side != struck.side:
                text = f"{by.name} does {points} damage to {_glimpse(play, by, struck, 90)}."
                play.tell(by, "result", text, "7.4", None, met[1].hex, Workings(steps=steps))
    for struck, points, cause, workings in blows:
        harm(play, struck, points, cause, "7.4", None, workings)
