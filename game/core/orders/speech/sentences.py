"""Shares a parsed line out among its units, and writes each share in the order language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise, product

from game.core.errors import Refusal
from game.core.orders.speech.dialect import Choice
from game.core.orders.speech.items import ORDER_ROLES, Item, Role
from game.core.orders.speech.line import Who
from game.core.view import View

NOTHING_BEFORE = "That says what comes next, but not after what. Put both on one line, with “then”."
_CUES = ("when ", "each ", "at ", "in ")
_FLOWN = ("search", "hunt", "cap", "dip", "hover", "buoys", "sow", "altitude", "strike", "orbit")
STEERING = ("goto", "station", "close", "intercept", "shadow", "attack", "patrol", "identify")
"""After a launch, these could be for the ship or for the aircraft."""
_CLOSING = ("close", "intercept", "chase")
_OF_A_WHOLE_FORCE = ("goto", "course", "return", "leave")
_MOST_WAYS = 9


@dataclass
class Sentence:
    """One line of the order language to be: a run of orders and joints for the same units."""

    who: Who | None
    items: list[Item] = field(default_factory=list)

    @property
    def orders(self) -> list[Item]:
        return [item for item in self.items if item.role in ORDER_ROLES]

    @property
    def waits(self) -> bool:
        return any(item.role == Role.JOINT for item in self.items)


def sentences(items: Sequence[Item], view: View, hand_over: bool) -> list[Sentence]:
    """With `hand_over`, what follows a ship's launch of an aircraft is for the aircraft."""
    items = _vocative_first(list(items))
    if next(item for item in items if item.role in (*ORDER_ROLES, Role.JOINT)).name == "then":
        raise Refusal(NOTHING_BEFORE)
    found = [Sentence(None)]
    addressed: Who | None = None
    for place, item in enumerate(items):
        current, rest = found[-1], items[place + 1 :]
        if item.role == Role.ADDRESS:
            assert item.who
            if current.orders:
                addressed = item.who
            elif addressed and _is_listed(item, items[place - 1], view):
                addressed = _both(addressed, item.who)
            elif addressed and items[place - 1].role == Role.AND:
                # "Ajax and her helicopter".
                addressed = _both(addressed, _within(item.who, addressed, view, True))
            else:
                addressed = _within(item.who, addressed, view)
            _turn_to(found, addressed)
        elif item.name == "alert" and sum(one.role in ORDER_ROLES for one in items) > 1:
            # "General quarters" only heralds the rest.
            continue
        elif item.role in ORDER_ROLES:
            who = _within(item.who, addressed, view, bool(current.orders)) if item.who else None
            if item.who and item.who.ship and addressed and item.name in _OF_A_WHOLE_FORCE:
                raise Refusal(f"{item.who.ship} sails with her force. To part them, say “detach”.")
            if who and addressed and who != addressed and item.name == "launch" and current.waits:
                # The condition is the ship's, so the ship must be the one to act on it.
                text = ", ".join(f"launch {name}" for name in who.units)
                item, who = replace(item, role=Role.FORMAL, values={"text": text}), None
            if who:
                _turn_to(found, who)
            elif addressed and current.who != addressed:
                flown = item.name in _FLOWN or (len(current.orders) > 1 and not current.waits)
                if not (hand_over or flown or item.pronoun):
                    _turn_to(found, addressed)
            found[-1].items.append(item)
        elif item.role == Role.JOINT:
            if item.who and not addressed and all(one.role != Role.ADDRESS for one in rest):
                addressed = item.who
                _turn_to(found, addressed)
            _join(found, item, items[place - 1] if place else None, rest)
        elif current.orders:
            current.items.append(item)
    if not all(sentence.orders for sentence in found):
        raise Refusal("The line names a unit or a condition, but does not say what to do.")
    for sentence in found:
        for joint in (item for item in sentence.items if item.role == Role.JOINT and item.who):
            # What one unit detects, its whole side knows.
            own = sentence.who and joint.who and {*joint.who.units} == {*sentence.who.units}
            if not own and not joint.name.endswith(("contact", "detected")):
                raise Refusal("A condition is about the unit that obeys it, and no other.")
    return found


def launches_another(items: Sequence[Item]) -> bool:
    """A ship launches an aircraft, and more orders follow that could be for either."""
    if all(item.name != "launch" for item in items):
        return False
    names = [item for item in items if item.role in (*ORDER_ROLES, Role.ADDRESS)]
    return any(
        item.name == "launch" and item.who and after.role in ORDER_ROLES and not after.who
        for item, after in pairwise(names[1:])
    )


def _vocative_first(items: list[Item]) -> list[Item]:
    """As in "follow T1, Ajax"."""
    named = [item for item in items if item.role == Role.ADDRESS]
    if len(items) > 2 and named[-1:] == items[-1:] and items[-2].role == Role.COMMA:
        first, last = named[0].who, named[-1].who
        assert first and last
        # "Keep the fighters up, Dog 1 and 2" says which of them.
        if len(named) == 1 or (len(named) == 2 and {*last.units} <= {*first.units}):
            return [items[-1], *(item for item in items[:-2] if item not in named)]
    return items


def _both(one: Who, other: Who) -> Who:
    return Who(tuple(dict.fromkeys(one.units + other.units)), one.group or other.group)


def _is_listed(name: Item, before: Item, view: View) -> bool:
    """ "Ajax Leander engage T1" is for both, but not "Ajax helicopter" or "Ajax's escorts"."""
    if not (before.role == Role.ADDRESS and before.end == name.start and before.who and name.who):
        return False
    if before.values.get("owns"):
        return False
    first, units = before.who.units, filter(None, map(view.unit, name.who.units))
    return not any(unit.name in first or unit.parent in first for unit in units)


def _within(who: Who, outer: Who | None, view: View, may_differ: bool = False) -> Who:
    """In "Taylor, launch your helo" the second name must be the first, or belong to it."""
    if outer is None:
        return who
    if who.everyone:
        return outer
    units = [unit for name in who.units if (unit := view.unit(name))]
    own = tuple(u.name for u in units if u.name in outer.units or u.parent in outer.units)
    if own:
        return outer if set(own) == set(outer.units) else replace(who, units=own)
    if may_differ:
        return who
    raise Refusal(f"I cannot tell whether that is for {outer.units[0]} or {who.units[0]}.")


def _turn_to(found: list[Sentence], who: Who) -> None:
    current = found[-1]
    if not current.orders:
        current.who = who
    elif who != current.who:
        cue = current.items[0].role == Role.JOINT
        if cue or current.items[-1].role == Role.JOINT:
            raise Refusal("One unit's order cannot wait on another's. Give each a line of its own.")
        found.append(Sentence(who))


def _join(found: list[Sentence], joint: Item, before: Item | None, rest: Sequence[Item]) -> None:
    current = found[-1]
    follows = [item for item in rest if item.role not in (Role.COMMA, Role.AND)]
    chained = any(item.role == Role.JOINT for item in current.items[-2:]) and not (
        before and before.role in ORDER_ROLES
    )
    if not joint.name.startswith(_CUES) or not current.orders or chained:
        current.items.append(joint)
        return
    parted = before is not None and before.role not in ORDER_ROLES
    leads = bool(follows) and (parted or rest[0].role in (*ORDER_ROLES, Role.ADDRESS))
    # In "launch at 0700 and search west" the search would take off at once.
    launches = not parted and current.orders[-1].name == "launch" and not current.waits
    launches = launches and bool(follows) and follows[0].name in (*_FLOWN, *STEERING, "course")
    leads = leads and not launches
    if leads or (follows and follows[0].name == "then" and joint.name.startswith("when")):
        found.append(Sentence(current.who, [joint]))
    elif current.waits:
        _cue_last_stage(current, joint)
    else:
        # A cue that trails covers the orders back to the last comma or "but".
        while current.items[-1].role not in ORDER_ROLES:
            current.items.pop()
        commas = [n for n, item in enumerate(current.items) if _parts(item)]
        start = commas[-1] + 1 if commas else 0
        cued = Sentence(current.who, [joint, *current.items[start:]])
        current.items = current.items[:start]
        found[-1:] = [current, cued] if current.orders else [cued]
        if follows and follows[0].role != Role.JOINT and not launches:
            found.append(Sentence(current.who))


def _parts(item: Item) -> bool:
    return item.role == Role.COMMA or (item.role == Role.AND and item.name == "but")


def _cue_last_stage(sentence: Sentence, cue: Item) -> None:
    """In "close T1, then slow down when within 5 miles" only the slowing waits."""
    items = sentence.items
    last = max(n for n, item in enumerate(items) if item.role == Role.JOINT)
    staged = items[last].name == "then" and any(i.role in ORDER_ROLES for i in items[last:])
    if not (staged and cue.name.startswith("when ")):
        items.append(cue)
    elif " within " in cue.name and sentence.orders[0].name in _CLOSING:
        items.insert(last, replace(cue, name=cue.name.replace("when", "until", 1)))
    else:
        items.insert(last + 1, cue)


def written(sentence: Sentence, choices: Sequence[Choice]) -> Iterator[str]:
    """Each way to write it, given a choice for each of its orders."""
    for picked in islice(product(*(choice.orders for choice in choices)), _MOST_WAYS):
        orders, parts, run = iter(picked), list[str](), list[str]()
        for item in (*sentence.items, None):
            if item and item.role in ORDER_ROLES:
                run.append(next(orders))
            elif item is None or item.role == Role.JOINT:
                # What has stages of its own goes last, or the rest would wait for them.
                once = (a for a in run if a and not any(b.endswith(f", {a}") for b in run))
                ordered = sorted(dict.fromkeys(once), key=lambda text: " then " in text)
                parts += [", ".join(ordered), item.name if item else ""]
                parts += ["then"] * bool(
                    item and item.name.startswith(("when", "each")) and not run
                )
                run = []
        text = " ".join(filter(None, parts)).removeprefix("then ")
        yield text.replace("then then", "then")
