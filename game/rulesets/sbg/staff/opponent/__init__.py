"""The computer opponent. It writes the same orders as a player, from the same view."""

from game.core.opponent.mind import Advice, Mind
from game.core.opponent.open_sea import gathered
from game.rulesets.sbg.book import Book
from game.rulesets.sbg.staff.opponent.aircraft import aircraft_orders
from game.rulesets.sbg.staff.opponent.fire import FirePlan, is_for_one_weapon
from game.rulesets.sbg.staff.opponent.plan import Plan
from game.rulesets.sbg.staff.opponent.sensors import Emissions
from game.rulesets.sbg.staff.opponent.vessels import vessel_orders


def advise(book: Book, mind: Mind) -> list[Advice]:
    plan = Plan(book, mind)
    emissions, fire, given = Emissions(plan), FirePlan(plan), []
    for unit in mind.units:
        if (fit := plan.force.get(unit.name)) is None:
            continue
        steps = emissions.orders(fit) + fire.orders(fit)
        if fit.form.flies:
            steps += aircraft_orders(plan, fit)
        elif fit.afloat:
            steps += vessel_orders(plan, fit)
        given.append((unit, steps))
    # Standing orders are tried as they were given, and a plain `engage` takes every weapon.
    advice = sorted(gathered(mind.view, given), key=lambda one: not is_for_one_weapon(one.order))
    return [*plan.cancelled, *advice]
