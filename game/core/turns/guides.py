"""When a formation loses its guide, the next ship takes the guide's orders and the rest re-form."""

from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.events import EventKind
from game.core.orders.model import HELM, Command, Order, Stage, Standing
from game.core.tactics.formations import guide_in, station_on
from game.core.turns.core_turn import CoreTurn
from game.core.view import Unit, side_of, unit_id


def replace_lost_guides(turn: CoreTurn, viewpoint: str) -> None:
    """On the open sea. The hex rulesets have their own rules for this."""
    if turn.space.kind != "sea":
        return
    side, order_book = side_of(viewpoint), turn.state.posts[viewpoint].desk
    stationed: dict[str, list[Standing]] = {}
    for standing in order_book.standing:
        task = standing.order.stages[standing.stage].task if standing.running else None
        if task and task.verb == "station" and (name := guide_in(task)):
            stationed.setdefault(name, []).append(standing)
    for name, orders in stationed.items():
        lost = turn.unit(unit_id(side, name)) if len(orders) > 1 else None
        if lost is None or lost.domain == Domain.AIR or (lost.in_play and lost.takes_orders):
            continue
        ships = [
            (ship, standing)
            for standing in orders
            if (ship := turn.unit(unit_id(side, standing.order.unit)))
            and ship.state == UnitState.ACTIVE
            and ship.takes_orders
            and ship.domain == lost.domain
        ]
        if ships:
            _hand_over(turn, viewpoint, lost, ships)


def _hand_over(
    turn: CoreTurn, viewpoint: str, lost: Unit, ships: list[tuple[Unit, Standing]]
) -> None:
    order_book = turn.state.posts[viewpoint].desk
    heir = max((ship for ship, _ in ships), key=lambda one: one.merchant == lost.merchant)
    voyage = next(
        (
            standing
            for standing in turn.orders_of(viewpoint, lost.name)
            if standing.running and standing.order.stages[standing.stage].task
        ),
        None,
    )
    for ship, standing in ships:
        order_book.remove(standing)
        number = standing.order.number
        if ship is not heir:
            station = station_on(heir, ship, turn.space)
            order_book.standing.append(Standing(order=_order(number, ship, [station])))
            continue
        course, speed = heir.course_deg or 0, heir.speed_kt or 0
        holding = [Command(verb="speed", args={"speed": speed}, text="hold speed", subject="speed")]
        if voyage is None:
            holding += [Command(verb="course", args={"course": course}, text="hold", subject=HELM)]
        for command in holding:
            turn.engine.obey(turn.world, heir.id, command, turn)
        if voyage:
            order = voyage.order.model_copy(update={"unit": heir.name, "number": number})
            order_book.standing.append(voyage.model_copy(update={"order": order}, deep=True))
    turn.tell(heir.id, EventKind.NOTE, f"{heir.name} takes over as guide from {lost.name}.")


def _order(number: int, ship: Unit, commands: list[Command]) -> Order:
    text = ", ".join(command.text for command in commands)
    return Order(number=number, unit=ship.name, stages=[Stage(commands=commands)], text=text)
