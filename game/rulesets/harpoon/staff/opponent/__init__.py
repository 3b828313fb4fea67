"""The computer opponent. It writes the same orders as a player, from the same view."""

from game.core.navigation.steering import STEERED
from game.core.opponent.mind import Advice, Mind
from game.core.opponent.open_sea import Step, gathered
from game.rulesets.harpoon.book import Book
from game.rulesets.harpoon.book.catalogue import PlatformKind
from game.rulesets.harpoon.facts import Own
from game.rulesets.harpoon.staff.opponent.aircraft import aircraft_orders
from game.rulesets.harpoon.staff.opponent.identities import bystanders, challenges
from game.rulesets.harpoon.staff.opponent.plan import Plan
from game.rulesets.harpoon.staff.opponent.raids import Raid
from game.rulesets.harpoon.staff.opponent.salvos import Salvo, massed
from game.rulesets.harpoon.staff.opponent.sensors import site_sensors
from game.rulesets.harpoon.staff.opponent.ships import ship_orders
from game.rulesets.harpoon.staff.opponent.submarines import submarine_orders

_MOVES = (*STEERED, "speed", "search", "attack", "withdraw", "zigzag", "sprint")


def advise(book: Book, mind: Mind) -> list[Advice]:
    plan = Plan(book, mind)
    raid, aim = Raid(plan), plan.prize and plan.place(plan.prize)
    salvo = raid.salvo(aim) if aim else None
    given = [(own.unit, _steps(plan, own, raid, salvo)) for own in plan.commanded]
    return [*challenges(plan), *bystanders(plan), *plan.cancelled, *gathered(mind.view, given)]


def _steps(plan: Plan, own: Own, raid: Raid, salvo: Salvo | None) -> list[Step]:
    if own.platform.flies:
        return aircraft_orders(plan, own, raid)
    if own.platform.floats:
        orders = submarine_orders if own.platform.kind == PlatformKind.SUBMARINE else ship_orders
        steps = orders(plan, own, salvo)
        return steps if own.facts.top_kt else [s for s in steps if not s.order.startswith(_MOVES)]
    part = massed(plan, own, salvo)
    return site_sensors(plan, own) + (plan.weapons_free(own) if part is None else part)
