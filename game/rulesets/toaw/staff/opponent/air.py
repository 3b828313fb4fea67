"""Orders for bombers. Planes with a task do not search, so a strike can blind its own force."""

from collections.abc import Iterator

from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact
from game.core.opponent.mind import Advice
from game.core.view import Unit
from game.rulesets.toaw import formulas
from game.rulesets.toaw.book import ROUNDS_PER_TURN, Light, Role
from game.rulesets.toaw.setup import Mission
from game.rulesets.toaw.staff.opponent import gunfight
from game.rulesets.toaw.staff.opponent.situation import Situation, is_ship_killer
from game.rulesets.toaw.state import PieceKind

_CLOSING_KM = 150


def orders(situation: Situation) -> Iterator[Advice]:
    planes, own = situation.book.planes, situation.own
    air = [one for one in situation.view.commandable if own[one.name].kind == PieceKind.AIR]
    searching = [one for one in air if own[one.name].mission != Mission.REST]
    bombers = [
        one
        for one in situation.mind.units
        if one in air and planes[one.description].role in (Role.BOMBER, Role.TORPEDO)
    ]
    for unit in sorted(bombers, key=lambda one: -planes[one.description].anti_naval):
        if not unit.point:
            continue
        others = [one for one in searching if one is not unit and one.point == unit.point]
        order, reason = _mission(situation, unit, unit.point, search_hexes(situation, others))
        if order not in ("interdict", "search"):
            searching = [one for one in searching if one is not unit]
        if not _is_in_force(situation, unit, order):
            yield Advice(unit.name, order, reason)


def search_hexes(situation: Situation, air: list[Unit]) -> float:
    """How far these units search together."""
    counts = [sum(line[1] for line in situation.own[one.name].lines) for one in air]
    if not sum(counts):
        return 0
    book, pairs = situation.book, list(zip(air, counts, strict=True))
    ready = sum(n * situation.own[one.name].readiness / 100 for one, n in pairs)
    mean_km = sum(n * book.planes[one.description].range_km for one, n in pairs) / sum(counts)
    return formulas.search_km(book, ready, mean_km) / situation.known.hex_km


def _mission(situation: Situation, unit: Unit, here: Point, seen_hexes: float) -> tuple[str, str]:
    """`seen_hexes` is how far the others search without it."""
    own, known = situation.own[unit.name], situation.known
    kills_ships = is_ship_killer(situation.book.planes[unit.description])
    target = _target(situation, unit, here) if kills_ships else None
    urgent = target and ("carrier" in target.last.words or _is_closing(situation, here, target))
    if known.light == Light.NIGHT and not situation.book.planes[unit.description].all_weather:
        return "interdict", "It cannot fly until dawn."
    if situation.skill and own.strikes >= known.strikes_per_turn:
        return "interdict", "It has flown its strikes for this game turn, and can search."
    if known.raid and not urgent and port_has_ships(situation):
        if _can_wait_for_carriers(situation, own.strikes):
            return "search", "It looks for his carriers while there is still time to raid."
        return f"raid {known.raid}", "Ships in harbour cannot dodge."
    if target is None and situation.skill and _would_waste_a_strike(situation, here, own.air_hexes):
        return "search", "Its strikes are kept for his carriers."
    if target is None:
        return "interdict", "It searches until there is something to strike."
    carriers = "carrier" in target.last.words
    if can_strike_blind(situation, target, unit):
        return f"strike {target.track} regardless", "He is stopped, so the strike will find him."
    if situation.skill and situation.away(here, target) > seen_hexes - 1:
        return "interdict", f"It must search to keep {target.track} in sight."
    if carriers:
        return "strike carriers", "A carrier is worth ten battleships."
    return f"strike {target.track}", "It is the best target within reach."


def _can_wait_for_carriers(situation: Situation, flown: int) -> bool:
    """The first raid goes at once, for surprise. A later one needs only the turn's last rounds."""
    view = situation.view
    turn, rounds = divmod(view.time_s // view.step_s, ROUNDS_PER_TURN)
    left = min(ROUNDS_PER_TURN - rounds, (view.limit_s - view.time_s) // view.step_s)
    spare = left - (situation.known.strikes_per_turn - flown)
    is_about = any("carrier" in one.last.words for one in situation.enemies)
    has_time = situation.skill and turn and spare * view.step_s >= view.turn_s
    return bool(has_time and (is_about or situation.unlocated_carriers))


def _target(situation: Situation, unit: Unit, here: Point) -> Contact | None:
    def value(contact: Contact) -> float:
        ships = gunfight.worth(situation.book, situation.ships_in(contact))
        return ships + 1000 * ("transport" in contact.last.words)

    near = [
        one
        for one in situation.enemies
        if (one.held or can_strike_blind(situation, one, unit))
        and situation.away(here, one) <= situation.own[unit.name].air_hexes
    ]
    best = max(near, key=value, default=None)
    # Strikes are few. While his carriers may turn up, lesser ships get none unless they threaten.
    saves = situation.skill and situation.enemy_bombers and best and value(best) < 1000
    return None if best and saves and not _is_closing(situation, here, best) else best


def can_strike_blind(situation: Situation, contact: Contact, unit: Unit) -> bool:
    """He was stopped. If that was long ago, only a game turn's first strike is risked on it."""
    seen, view = contact.last, situation.view
    is_first = not situation.own[unit.name].strikes
    is_early = view.time_s // view.step_s % ROUNDS_PER_TURN < ROUNDS_PER_TURN // 2
    is_likely = situation.is_fresh(contact) or (is_first and is_early and "carrier" in seen.words)
    return bool(situation.skill and seen.time_s) and seen.course_deg is None and is_likely


def _would_waste_a_strike(situation: Situation, here: Point, reach: int) -> bool:
    """On `interdict` bombers go for any ship that moves."""
    seen = [one for one in situation.enemies if one.held]
    carriers = any("carrier" in one.last.words for one in seen)
    return not carriers and any(situation.away(here, one) <= reach for one in seen)


def _is_closing(situation: Situation, here: Point, contact: Contact) -> bool:
    return situation.away(here, contact) <= situation.hexes(_CLOSING_KM)


def port_has_ships(situation: Situation) -> bool:
    """Until a raid has seen the last of them sunk."""
    there = [
        contact
        for contact in situation.view.contacts
        if contact.point and situation.port_at(contact.point) == situation.known.raid
    ]
    return not there or not all(contact.last.destroyed for contact in there)


def _is_in_force(situation: Situation, unit: Unit, order: str) -> bool:
    task = situation.task_of(unit)
    if task is None:
        return order == situation.own[unit.name].mission
    named = task.word("choice") or task.word("target") or task.word("port")
    return order == f"{task.verb} {named}" + " regardless" * task.has("blind")
