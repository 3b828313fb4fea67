"""A unit's chances against a track, from what its side knows."""

from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import Step
from game.core.view import Unit, View
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book.ratings import BOMBERS, ESCORTS, Role
from game.rulesets.swwas.facts import of_unit
from game.rulesets.swwas.formulas.tally import Tally, d6_chance, two_dice_chance
from game.rulesets.swwas.formulas.theatre import KNOTS_A_ZONE, Theatre
from game.rulesets.swwas.tactics.doctrine import can_be_struck, in_sector

_USUAL_FORCE = 5
"""A size that earns no modifier. The true one is not known."""


def percent(chance: float) -> str:
    return f"{100 * chance:.0f}%"


def worked(label: str, tally: Tally, dice: int = 1) -> list[Step]:
    chance = d6_chance(tally.needs) if dice == 1 else two_dice_chance(tally.needs)
    value = f"{percent(chance)} ({tally.needs} or more on {dice if dice > 1 else ''}D6)"
    return [*tally.steps(), Step(label=label, value=value, rule=tally.rule, is_result=True)]


def against(theatre: Theatre, view: View, unit: Unit, track: str) -> list[Step]:
    book, own, contact = theatre.book, of_unit(unit), view.contact(track)
    if contact is None or contact.point is None or unit.point is None:
        return []
    cell, seen = theatre.cell(contact.point), contact.last
    zones, year = theatre.distance(own.cell, cell), theatre.moment(view.time_s).year
    env = formulas.Environment(book, own.weather, theatre.is_night(cell, view.time_s), year)
    steps = [Step(label="Next turn, if the weather holds", value=f"{env}; {zones} zones off")]
    if unit.domain == Domain.SUBMARINE:
        pace = [] if seen.domain == Domain.SUBMARINE else [(seen.speed_kt or 18) / KNOTS_A_ZONE]
        tally = formulas.submarine_contact(env, own.nation, own.ace, own.radar, pace)
        return steps + worked("Contact, once in its zone", tally, 2)
    if seen.domain == Domain.SUBMARINE:
        hunt = formulas.Hunt(sum(ship.type in ESCORTS for ship in own.ships))
        tally = formulas.asw_patrol(env, hunt, own.radar, int(own.speed))
        return steps + (worked("Detecting it, in its zone", tally, 2) if hunt.escorts else [])
    planes = [book.aircraft[name] for name in own.air] * (not env.foul)
    covered = in_sector(own.doctrine.sector, theatre.space.bearing(unit.point, contact.point))
    if own.search_steps and covered and any(plane.range_zones >= zones for plane in planes):
        searching = own.search_steps * formulas.sector_factor(book, own.doctrine.sector)
        steps += worked(
            "A search finds it", formulas.search(env, searching, zones, sighted=contact.held)
        )
    reaching = [
        plane
        for plane in planes
        if plane.spec.role in BOMBERS and formulas.range_needed(book, zones) <= plane.range_zones
    ]
    if reaching and can_be_struck(contact, view.time_s):
        steps += worked("A strike finds it", formulas.strike(env, zones, False, False, False))
        for plane in reaching:
            hits = expected_air_hits(env, plane.name, "CA", 2, own.doctrine.high)
            label = f"Hits by each {plane.name} step that attacks"
            steps.append(Step(label=label, value=f"{hits:.2f}", rule="17.5"))
    if own.ships:
        tally = formulas.contact(env, own.nation, own.radar, _USUAL_FORCE)
        steps += worked("Surface contact, once in its zone", tally)
    return steps


def expected_air_hits(
    env: formulas.Environment, aircraft: str, target: str, speed: float, high: bool
) -> float:
    book, plane = env.book, env.book.aircraft[aircraft]
    role = plane.spec.role
    hits = formulas.attack_dice(book, plane.naval, role, target, speed) * d6_chance(
        book.figure("air_hits", role)
    )
    if role == Role.LEVEL:
        hits *= d6_chance(
            formulas.level_bomber_needs(book, plane.spec.nation, env.year, high, not speed)
        )
    return hits
