"""The list of orders in force."""

from game.core.common.text import listing
from game.core.knowledge.events import EventKind
from game.core.orders.model import Order, Standing
from game.core.view import View
from renders.forces import selection_lines
from renders.markup import bold, join_sections, literal, section

_WAKE_WORDS = {
    EventKind.CONTACT: "a new contact",
    EventKind.REGAINED: "a contact regained",
    EventKind.LOST: "a contact lost",
    EventKind.IDENTIFIED: "an identification",
    EventKind.ATTACK: "an attack",
    EventKind.TASK: "a finished task",
    EventKind.CONDITION: "a “when” order acting",
    EventKind.SIGNAL: "a signal",
    EventKind.FIRE: "your own fire",
    EventKind.RESULT: "a shot's result",
    EventKind.REFUSED: "an order that fails",
}


def write_orders(view: View) -> str:
    """What is in `view.desk`, numbered for `cancel`."""
    desk = view.desk
    lines = [
        numbered(standing.order, _progress(standing))
        for standing in sorted(desk.standing, key=lambda standing: standing.order.number)
    ]
    if lines:
        lines.append(f"-# To withdraw one, send: cancel {desk.standing[-1].order.number}")
    marks = [f"- {_named(name, view.space.describe(at))}" for name, at in desk.marks.items()]
    groups = [f"- {_named(name, ', '.join(units))}" for name, units in desk.groups.items()]
    wakes = listing([_WAKE_WORDS.get(kind, kind) for kind in desk.wake], "or") or "nothing"
    notes = [f"-# You are woken by {wakes}."]
    if desk.sleep_until:
        notes.insert(0, f"Asleep until {literal(desk.sleep_until.text)}.")
    idle = [] if view.force_list else ["None. Your units carry on as they are."]
    return join_sections(
        section("Your choice", selection_lines(view)),
        section("Orders in force", lines or idle),
        section("Marks", marks),
        section("Groups", groups),
        "\n".join(notes),
    )


def numbered(order: Order, text: str) -> str:
    return f"({order.number}) {_named(order.unit, text)}"


def _named(name: str, text: str) -> str:
    return f"{bold(name)}: {literal(text)}"


def orders_of(view: View, unit: str) -> list[str]:
    """A unit's orders in force, in plain text."""
    return [_progress(standing) for standing in view.desk.standing if standing.order.unit == unit]


def _progress(standing: Standing) -> str:
    order = standing.order
    if 0 < standing.stage < len(order.stages):
        return f"{order.text} (now at step {standing.stage + 1} of {len(order.stages)})"
    return order.text
