"""Which verbs a player most likely wants now. The order is a house one."""

from collections.abc import Collection, Sequence

from game.core.choices.forms import slots_in
from game.core.choices.pointed import Pointed
from game.core.choices.subjects import Subject
from game.core.knowledge.contacts import Domain, Identity, UnitState
from game.core.orders.model import HELM
from game.core.orders.patterns import parts_of
from game.core.orders.verbs import Verb
from game.core.view import View

# Words that the rulesets share. A verb that is not here is placed by its slots and its kind.
FIGHTING = ("attack", "fire", "engage", "strike")
_FLYING_OFF = ("launch", "deploy")
_MOVING = ("goto", "course", "turn", "speed", "depth", "altitude")
_WATCHING = ("hunt", "search", "cap", "radar", "sonar", "weapons", "guns", "mission", "posture")
_TO_A_PLACE = ("deploy", "goto", "course")
ALONGSIDE = ("ram", "board")
_GOING_HOME = ("return", "land")
_FOR_THE_SIDE = ("sleep", "tempo", "classify")


def for_pointing(verbs: Sequence[Verb], pointed: Pointed) -> list[Verb]:
    """A contact is first a target, and the sea is first somewhere to go."""

    def rank(verb: Verb) -> int:
        kinds = {slot.kind for form in verb.forms for slot in slots_in(parts_of(form.pattern))}
        if pointed.contact:
            return "track" not in kinds
        if verb.name != "course" and kinds.isdisjoint(("point", "points", "position")):
            return len(_TO_A_PLACE) + 1
        return (*_TO_A_PLACE, verb.name).index(verb.name)

    return sorted(verbs, key=rank)


def ranked(
    verbs: Sequence[Verb],
    view: View,
    subject: Subject,
    asked_for: Collection[str],
    destructive: Collection[str],
) -> list[Verb]:
    """`asked_for` are the verbs of the answers to what the subject has to decide."""
    in_contact = any(
        one.held and one.identity in (Identity.HOSTILE, Identity.UNKNOWN) and not one.last.destroyed
        for one in view.contacts
    )
    unplaced = any(unit.state != UnitState.ACTIVE for unit in subject.units[:1])
    carries = any(one.state == UnitState.ABOARD and subject.has(one.parent) for one in view.units)
    domains = {one.last.domain for one in view.contacts} | {unit.domain for unit in subject.units}
    armed = any(unit.names.get("weapon") != [] for unit in subject.units)
    # Where there is no order to open fire, meeting the enemy is the way to fight.
    closing = ["intercept"] * all(verb.name not in FIGHTING[:3] for verb in verbs)
    fighting = (
        *(*FIGHTING, *closing) * (in_contact and armed),
        *["hunt"] * (Domain.SUBMARINE in domains),
    )
    first = (*_FLYING_OFF * unplaced, *fighting, *_MOVING, *_GOING_HOME, *_FOR_THE_SIDE)

    def rank(verb: Verb) -> tuple[int, int]:
        kinds = {slot.kind for form in verb.forms for slot in slots_in(parts_of(form.pattern))}
        aimed = verb.kind == "task" and "track" in kinds
        if verb.name in destructive:
            return 7, 0
        if verb.name in asked_for:
            return 0, 0
        if verb.name in (*FIGHTING, "turn") and verb.kind == "setting" and "track" not in kinds:
            return 5, 0  # only a policy, under the same word
        if verb.name in first:
            return 1, first.index(verb.name)
        if verb.name in _WATCHING:
            return 2, _WATCHING.index(verb.name)
        if verb.name == "launch" and carries:
            return 1, len(first)
        if (aimed and in_contact) or verb.name in (*FIGHTING, *_FLYING_OFF):
            return 3, verb.name in ALONGSIDE
        return 4 if verb.kind == "task" or verb.subject == HELM else 5, 0

    states = {unit.state for unit in subject.units}
    pointless = (
        *_GOING_HOME * (UnitState.ACTIVE not in states),
        *["launch"] * (states == {UnitState.ACTIVE} and not carries),
    )
    return sorted((verb for verb in verbs if verb.name not in pointless), key=rank)
