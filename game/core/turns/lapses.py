"""Orders whose point has gone: a chase on a stale datum, or a wait on a track that is no more."""

from game.core.common.clock import say_duration
from game.core.common.text import listing
from game.core.knowledge.contacts import Contact, Domain, Identity
from game.core.knowledge.decisions import Decision
from game.core.knowledge.events import EventKind
from game.core.orders.model import HELM, IT, Standing
from game.core.turns.core_turn import CoreTurn
from game.core.view import View, unit_id

_CHASES = ("close", "intercept", "shadow", "trail", "attack", "ram", "board", "station")

# House values.
STALE_S = 3600
STALE_AIR_S = 720
STALE_HEX_STEPS = 8


def stale_chases(turn: CoreTurn, view: View) -> list[Decision]:
    """It asks once the datum is stale."""
    chasers: dict[str, list[tuple[str, int]]] = {}
    for standing in view.desk.standing:
        name = standing.order.unit
        if contact := _lost_quarry(turn, unit_id(view.side, name), standing):
            since_s, stale_s = _unseen_since_s(contact, standing), _stale_s(turn, contact)
            if view.time_s >= since_s + stale_s:
                chasers.setdefault(contact.track, []).append((name, since_s + 2 * stale_s))
    decisions = []
    for track, chasing in chasers.items():
        names, contact = [name for name, _ in chasing], view.contact(track)
        assert contact
        who, until = view.address(names), view.clock.say(min(end_s for _, end_s in chasing))
        text = (
            f"{listing(who.split(', '))} {'is' if len(names) == 1 else 'are'} chasing a stale"
            f" datum, and will give up from {until}: {_unseen(turn, contact)}."
        )
        answers = [f"{who}: {order}" for order in _instead(view.contacts, contact)]
        decisions.append(Decision(text=text, answers=answers))
    return decisions


def end_stale_chase(turn: CoreTurn, unit: str, standing: Standing) -> None:
    """It gives up when the datum has been stale for as long again."""
    contact = _lost_quarry(turn, unit, standing)
    if contact and turn.time_s >= _unseen_since_s(contact, standing) + 2 * _stale_s(turn, contact):
        name = standing.order.unit
        answers = [f"{name}: {order}" for order in _instead(turn.contacts(unit), contact)]
        text = f"{name} gives up the chase: {_unseen(turn, contact)}."
        turn.cancel_task(unit, text, answers=answers)


def end_pointless_wait(turn: CoreTurn, unit: str, standing: Standing) -> None:
    order = standing.order
    if not order.when or not order.when.track or order.when.test == "lost":
        return
    contact = turn.contact(unit, order.when.track)
    if contact is None or contact.last.destroyed:
        turn.order_book(unit).remove(standing)
        if order.when.track not in standing.acted_on:
            why = "is destroyed" if contact else "is off the plot"
            turn.fail(unit, f"{order.unit} drops order {order.number}: {order.when.track} {why}.")


def end_pointless_cycle(turn: CoreTurn, unit: str, standing: Standing) -> bool:
    """Whether it has ended, as a track that it is about is no more."""
    order = standing.order
    for command in order.commands:
        contacts = [
            turn.contact(unit, track) for track in command.words("targets") or command.tracks
        ]
        if (
            contacts
            and IT not in command.tracks
            and all(c is None or c.last.destroyed for c in contacts)
        ):
            turn.order_book(unit).remove(standing)
            turn.tell(
                unit,
                EventKind.TASK,
                f"{order.unit} has finished order {order.number}: its target is gone.",
            )
            return True
    return False


def _lost_quarry(turn: CoreTurn, unit: str, standing: Standing) -> Contact | None:
    commands = standing.order.stages[standing.stage].commands if standing.running else []
    chase = next((c for c in commands if c.task and c.subject == HELM and c.verb in _CHASES), None)
    contact = turn.contact(unit, chase.tracks[0]) if chase and chase.tracks else None
    if (
        contact is None
        or contact.held
        or contact.last.destroyed
        or contact.last.domain == Domain.LAND
    ):
        return None
    return contact


def _unseen_since_s(contact: Contact, standing: Standing) -> int:
    """An order given against an old datum gets its full time."""
    return max(contact.last.time_s, standing.begun_s or 0)


def _unseen(turn: CoreTurn, contact: Contact) -> str:
    return (
        f"{contact.track} has not been held for {say_duration(turn.time_s - contact.last.time_s)}"
    )


def _instead(contacts: list[Contact], lost: Contact) -> list[str]:
    held = [
        other.track
        for other in contacts
        if other.held
        and other.identity == Identity.HOSTILE
        and other.last.domain == lost.last.domain
    ]
    chases = [f"close {track}" for track in held[-1:]]
    return [*chases, f"search {lost.track}", f"goto {lost.track}", "stop", "return"]


def _stale_s(turn: CoreTurn, contact: Contact) -> int:
    if turn.space.kind == "hex":
        return STALE_HEX_STEPS * turn.step_s
    return max(STALE_AIR_S if contact.last.domain == Domain.AIR else STALE_S, 2 * turn.step_s)
