"""The forces at the start."""

from game.core.common.dice import Dice
from game.core.errors import Refusal
from game.core.geo import land
from game.core.geo.sphere import Point, offset
from game.core.knowledge.contacts import UnitState
from game.core.rules.names import look_up, name_in
from game.rulesets.sbg.book import Book
from game.rulesets.sbg.formulas.fit import faults_of
from game.rulesets.sbg.setup import Placed, Setup
from game.rulesets.sbg.state import Craft, Flag, Markers, Orders, World


def new_craft(book: Book, side: str, placed: Placed, point: Point) -> Craft:
    form = book.form(placed.unit_class)
    speed_kt, course_deg = book.rated_kt(placed.speed), round(placed.course) % 360
    submerged = form.dives and not placed.surfaced
    radar = placed.radar and not submerged
    if placed.damage and placed.damage >= (form.of.submerged_hull if submerged else form.hull):
        raise Refusal(f"{placed.name}'s damage must be less than her hull.")
    loads = [dict(mount.load) for mount in form.mounts]
    for typed, left in placed.stores.items():
        weapon = name_in([name for load in loads for name in load], typed, "store")
        for load in (load for load in loads if weapon in load):
            load[weapon] = min(load[weapon], left)
            left -= load[weapon]
    return Craft(
        side=side,
        name=placed.name,
        form=form.name,
        crew=placed.crew,
        point=point,
        state=UnitState.ACTIVE if placed.at else UnitState.ABOARD,
        base=placed.base,
        home=placed.home or (point if form.flies and not placed.base else None),
        markers=Markers(course_deg=course_deg, speed_kt=speed_kt, radar=radar, submerged=submerged),
        orders=Orders(
            course_deg=course_deg,
            speed_kt=speed_kt or (form.top_kt if form.flies else 0),
            halted=form.flies and not speed_kt,
            radar=radar,
            submerged=submerged,
        ),
        loads=loads,
        damage=placed.damage,
        old_damage=placed.damage,
        faults=[look_up(faults_of(form), name, "part") for name in placed.broken],
        fuel_nm=form.of.range_nm,
    )


def deploy(setup: Setup, book: Book, dice: Dice) -> World:
    rolled = sum(dice.several(2, 6, "sea state")) - 2
    given = setup.sea_state
    world = World(
        sea_state=rolled // 2 if given is None else rolled if given == "roll" else given,
        wind_to_deg=dice.roll(12, "wind") % 12 * 30,
        flags={side: Flag() for side in setup.sides},
    )
    for side, force in setup.sides.items():
        # The whole force shifts together, so that it keeps its formation.
        shift = dice.uniform(0, 360, "shift", side), dice.uniform(0, setup.scatter_nm, "by", side)
        points = {}
        for placed in force.units:
            if placed.at:
                moved, form = offset(placed.at, *shift), book.form(placed.unit_class)
                fits = form.flies or (setup.area.holds(moved) and not land.is_land(moved))
                points[placed.name] = moved if fits and not form.ashore else placed.at
        crafts = [
            new_craft(book, side, placed, points.get(placed.name) or points[placed.base])
            for placed in force.units
        ]
        for first in crafts[:1]:
            first.flagship = True
        world.crafts += crafts
    return world
