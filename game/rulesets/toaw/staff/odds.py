"""The chances of an attack, step by step, through the engine's own formulas."""

from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import Step
from game.core.view import Unit, View
from game.rulesets.toaw import facts, formulas
from game.rulesets.toaw.book import FLAG_WORDS, Book, Flag
from game.rulesets.toaw.formulas import Hull, Shot
from game.rulesets.toaw.formulas.theatre import zone_of
from game.rulesets.toaw.state import PieceKind

TYPICAL = {
    Flag.CARRIER: "Carrier",
    Flag.HEAVY: "Battleship",
    Flag.MEDIUM: "Heavy cruiser",
    Flag.LIGHT: "Destroyer",
    Flag.RIVERINE: "River gunboat",
}


def percent(chance: float) -> str:
    return f"{100 * chance:.4g}%"


def expected_damage(book: Book, shot: Shot, hull: Hull, number: float, damage: float = 0) -> float:
    hits = number * formulas.first_check(shot, hull) * formulas.second_check(shot, hull)
    blast = formulas.critical_chance(book, shot, hull) * book.damage.critical_mean
    each = formulas.mean_damage(book, shot, hull) + blast
    superficial = min(hits, max(0.0, hull.superficial_limit - damage))
    return hits * formulas.penetration_chance(shot, hull) * each + superficial


def attack_steps(
    book: Book, shot: Shot, hull: Hull, number: float, damage: float = 0
) -> list[Step]:
    first, second = formulas.first_check(shot, hull), formulas.second_check(shot, hull)
    through = formulas.penetration_chance(shot, hull)
    rated = (
        f"durability {hull.durability:.4g}, armour {hull.armour:.4g}, agility {hull.agility:.4g}"
    )
    total = expected_damage(book, shot, hull, number, damage)
    lines = (
        ("Target", rated, "I"),
        ("Planes" if shot.gun_chance is None else "Shots", f"{number:.4g}", "II"),
        ("First hit check", percent(first), "III"),
        ("Second hit check", percent(second), "III"),
        ("Hits", f"{number * first * second:.4g}", "III"),
        ("Chance to penetrate", percent(through), "IV"),
        ("Penetrations", f"{number * first * second * through:.3g}", "IV"),
        ("Damage from each", f"{formulas.mean_damage(book, shot, hull):.3g}", "IV"),
        ("Magazine explosion, each", percent(formulas.critical_chance(book, shot, hull)), "IV"),
    )
    steps = [Step(label=label, value=value, rule=rule) for label, value, rule in lines]
    value = f"about {total:.1f} points"
    return [*steps, Step(label="Damage to expect", value=value, rule="IV", is_result=True)]


def against(book: Book, view: View, unit: Unit, track: str) -> list[Step]:
    """Against an undamaged, typical ship of the largest kind reported: the class is not known."""
    contact, own, known = view.contact(track), facts.of_unit(unit), facts.of_side(view)
    if contact is None or contact.point is None or unit.point is None:
        raise Refusal(f"{track} has no position to work from.")
    if contact.last.domain == Domain.LAND or contact.last.destroyed:
        raise Refusal(f"{contact.label} cannot be attacked.")
    if not (own.gun_hexes or own.air_hexes):
        raise Refusal(f"{unit.name} has no weapons.")
    space = facts.sea_of(view).space
    here, there = space.cell(unit.point), space.cell(contact.point)
    hexes, reach = space.grid.distance(here, there), own.gun_hexes or own.air_hexes
    in_port = any(space.cell(view.space.places[name]) == there for name in known.ports)
    flag = next((flag for flag, word in FLAG_WORDS.items() if word in contact.last.words), None)
    if flag is None and "transport" in contact.last.words:
        target, hull = "transports", formulas.embarked_hull(book, in_port)
    else:
        target = TYPICAL[flag or Flag.MEDIUM]
        hull = formulas.ship_hull(book, book.ships[target], in_port=in_port)
    weather = (known.weather[zone_of(space.grid, known.weather_zones, c)] for c in (here, there))
    seen = formulas.visibility(book, known.light, *weather)
    spirit = formulas.morale(own.proficiency, own.readiness, own.supply)
    name, count, damage = next(line for line in own.lines if line[1])
    skill = own.proficiency * known.shock
    away = f"{hexes} hexes" + f", out of reach: worked for {reach}" * (hexes > reach)
    steps = [
        Step(label="Range", value=away, rule="III"),
        Step(label="Visibility", value=f"{seen:.2f}", rule="III"),
        Step(label="Taken to be", value=f"{target.lower()}, undamaged and alone", rule="4"),
    ]
    if own.kind == PieceKind.AIR:
        shot = formulas.plane_shot(book, book.planes[name], skill, seen)
        number = formulas.attacking_planes(count, spirit, known.divider)
        steps.append(Step(label="Fighters and flak", value="not counted", rule="H4"))
    else:
        gun = book.ships.get(name) or book.shore[name]
        range_km = (min(hexes, reach) - 1) * known.hex_km if hexes > 1 else known.hex_km / 4
        shot = formulas.gun_shot(book, gun, skill, range_km, seen)
        number = formulas.shots(book, gun, count - damage / 100, spirit, known.divider)
    return steps + attack_steps(book, shot, hull, number)
