"""Enters an order in a viewpoint's order book, for the receipt and the turn alike."""

from game.core.forces import commands as set_up
from game.core.knowledge.contacts import Contact, Identity
from game.core.knowledge.events import EventKind
from game.core.knowledge.tracks import merged
from game.core.orders.model import Order, OrderBook, Standing
from game.core.tactics.discretion import hands_over, taken_back
from game.core.view import View


def with_orders(view: View, orders: list[Order]) -> View:
    """The view as it will be once these orders are entered, before any of them runs."""
    order_book, contacts = copy_of(view.desk), list(view.contacts)
    for order in orders:
        enter(order_book, contacts, order)
    return view.model_copy(update={"desk": order_book, "contacts": contacts})


def with_partial(view: View, order: Order) -> View:
    """With the first commands of an order that is still being read."""
    standing = [*view.desk.standing, Standing(order=order)]
    return view.model_copy(update={"desk": view.desk.model_copy(update={"standing": standing})})


def copy_of(order_book: OrderBook) -> OrderBook:
    parts = {
        "standing": list(order_book.standing),
        "marks": dict(order_book.marks),
        "groups": dict(order_book.groups),
    }
    return order_book.model_copy(update=parts)


def enter(order_book: OrderBook, contacts: list[Contact], order: Order) -> None:
    order_book.next_number = max(order_book.next_number, order.number + 1)
    # Whoever gives orders is awake.
    order_book.sleep_until = None
    if not order.unit:
        _enter_common(order_book, contacts, order)
        return
    for standing in replaced_by(order_book, order):
        order_book.remove(standing)
    order_book.standing.append(Standing(order=order))


def replaced_by(order_book: OrderBook, order: Order) -> list[Standing]:
    """Orders to the same unit, on the same subject, that wait for the same thing."""
    subjects = {command.subject for command in order.stages[0].commands}
    cue = order.when and order.when.text, order.stages[0].at_s
    replaced = [
        standing
        for standing in order_book.standing
        if standing.order.unit == order.unit
        and _cue(standing) == cue
        and subjects & (lasting_subjects(standing) or _subjects(standing))
        and not (order.by_staff and hands_over(standing))
    ]
    if order.countermands and not any(cue):
        replaced += [one for one in taken_back(order_book, order.unit) if one not in replaced]
    return replaced


def lasting_subjects(standing: Standing) -> set[str]:
    """What a plan is about. A passing `radar on` within a patrol does not make it about radar."""
    order = standing.order
    # A cycle comes round to all its stages, other than the `repeat` itself.
    stages = order.stages[:-1] if order.repeats else order.stages[standing.stage :]
    tasks = {command.subject for stage in stages for command in stage.commands if command.task}
    later = stages if order.repeats else stages[1:]
    return tasks or {command.subject for stage in later for command in stage.commands}


def _subjects(standing: Standing) -> set[str]:
    return {command.subject for command in standing.order.stages[standing.stage].commands}


def _cue(standing: Standing) -> tuple[object, ...]:
    order = standing.order
    waiting = standing.stage == 0 and standing.begun_s is None
    return order.when and order.when.text, order.stages[0].at_s if waiting else None


def _enter_common(order_book: OrderBook, contacts: list[Contact], order: Order) -> None:
    """What it refers to may have gone since, with a withdrawn message. Then nothing happens."""
    command = order.commands[0]
    name, track = command.word("name"), command.word("target")
    place = next((n for n, contact in enumerate(contacts) if contact.track == track), None)
    match command.verb:
        case verb if verb in set_up.ACTIONS:
            order_book.selection = set_up.after(order_book.selection, command)
        case "mark" if point := command.position("point").point:
            order_book.marks[name] = point
        case "unmark":
            order_book.marks.pop(name, None)
        case "group":
            order_book.groups[name] = command.words("units")
        case "ungroup":
            order_book.groups.pop(name, None)
        case "cancel":
            numbers = command.words("numbers")
            order_book.standing = [
                s for s in order_book.standing if str(s.order.number) not in numbers
            ]
        case "wake" if command.has("kinds"):
            order_book.wake = [EventKind(kind) for kind in command.words("kinds")]
        case "sleep":
            order_book.sleep_until = order.stages[0].until
        case "classify" if place is not None:
            identity = Identity(command.word("identity"))
            marked = None if identity == Identity.UNKNOWN else identity
            contacts[place] = contacts[place].model_copy(update={"marked": marked})
        case "name" if place is not None:
            contacts[place] = contacts[place].model_copy(update={"name": name})
        case "drop" if place is not None:
            del contacts[place]
        case "merge" if place is not None:
            for other in [c for c in contacts if c.track == command.word("other")]:
                contacts[place] = merged(contacts[place], other)
                contacts.remove(other)
                order_book.standing = [standing.model_copy() for standing in order_book.standing]
                order_book.retarget(other.track, track)
