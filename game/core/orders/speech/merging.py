"""Makes one order of the several phrases in which a player may give it.

"Slow down, 6 knots" is one speed, "chase T1 and drop charges" is one attack, and in "go to Malta
and unload" the second waits for the first.
"""

import re
from dataclasses import replace
from itertools import takewhile

from game.core.knowledge.contacts import Domain, Identity
from game.core.orders.model import IT
from game.core.orders.speech import cues
from game.core.orders.speech.cues import APPROACHES, ON_A_TRACK
from game.core.orders.speech.dialect import Dialect
from game.core.orders.speech.items import ORDER_ROLES, Item, Parse, Role
from game.core.orders.speech.pronouns import aimed
from game.core.view import View

_SPEEDS = ("speed", "pace", "speed_change", "course_speed")
_LEVELS = ("depth", "altitude")
_HERALDS = {
    "faster": _SPEEDS,
    "slower": _SPEEDS,
    "turn_unsized": ("course", "turn", "reverse", "course_speed"),
    "passive": ("sonar_off",),
    "resume_speed": _SPEEDS,
    "dive": ("depth",),
    "deeper": ("depth",),
    "shallower": ("depth", "surface"),
    "climb": (*_LEVELS, "surface"),
    "descend": _LEVELS,
    "steady": ("course",),
    "orbit": ("cap",),
    "rest": ("cap",),
    "surface": ("blow",),
    "search": ("interdict",),
    "depart": (
        "goto",
        "course",
        "patrol",
        "escort",
        "join",
        "follow",
        "wait_at",
        "guard",
        "station",
    ),
    "fight": ("attack", "fire", "engage", "fight_close", "fight_far"),
}
"""An intent that says less than any of these beside it, and so adds nothing."""
_LEADS_INTO = {
    "turn_unsized": ("goto", "close", "flee"),
    "reverse": ("goto", "return", "leave", "course"),
    "leave": ("goto", "course", "return"),
    "close": ("goto", "course"),
}
"""The same, but only if it comes first: "turn back and go to Malta"."""
_MISSIONS = (
    "search",
    "cap",
    "hunt",
    "strike",
    "bomb",
    "attack",
    "engage",
    "interdict",
    "guard",
    "weapons_free",
    "strikes_free",
    "priority",
    "escort",
    "bombard",
)
_ON_ARRIVAL = (
    *("stop", "orbit", "unload", "refuel", "mines", "minesweep", "dip", "buoys", "rescue"),
    *("search", "land"),
)
_WITH_A_GUIDE = ("escort", "follow", "join", "refuel")
_AT_A_PLACE = ("land", "bombard", "bomb", "unload", "mines", "minesweep", "refuel", "guard", "dip")
_SHOTS = ("snapshot", "tubes", "fire", "charges")
_FINDS_A_TRACK = ("chase", "close", "intercept", "identify", "hunt", "attack")
_TASKS = (*APPROACHES, *_WITH_A_GUIDE, "goto", "course", "return", "close", "attack", "station")
_AT_ONCE = ("speed", "pace", "depth", "altitude", "radar_on", "radar_off", "zigzag", "silent")
_ONE_PLACE = "Is that one place? For two legs, put “then” between them."
_OFFSET = re.compile(r"[\d.]+ \w+ \d+")
_GO_OR_KEEP = "Is that a distance to go? To keep a station instead, leave out the direction."
_AN_ATTACK = "Is that an attack?"
_SLOW_KT = 12


def merged(parse: Parse, view: View, dialect: Dialect) -> Parse:
    flies_by_mission = not dialect.steering_launches
    reasons = tuple(item.name for item in parse.items if item.role == Role.REASON)
    doubt = next((item.doubt for item in parse.items if item.role == Role.REASON), "")
    said, items = list(parse.items), list[Item]()
    for item in parse.items:
        if "haste" in item.values or item.name in ("attack", "hunt", "cap"):
            said = _hastened(_assigned([_on_its_track(one, view) for one in said], view))
            break
    if jointed := any(item.role == Role.JOINT for item in said):
        said = cues.placed(said, view)
    for item in said:
        if item.role == Role.DETAIL:
            place = max(n for n, one in enumerate(items) if one.role == Role.INTENT)
            items[place] = _detailed(_with(items[place], item), view)
        elif item.role in ORDER_ROLES:
            doubted = replace(item, doubt=doubt) if doubt and not item.doubt else item
            _add(items, doubted, view, flies_by_mission)
        elif item.role != Role.REASON:
            items.append(item)
    items = aimed(items)
    if jointed:
        items = cues.applied(items, dialect.fires_within)
    return Parse(parse.cost, tuple(cues.on_a_solution(items)), reasons)


def _on_its_track(item: Item, view: View) -> Item:
    """A track moves, so "hunt the sub at T4" is for the track, and not for where it is now."""
    values = item.values
    contact = view.contact(values.get("place", "")) if item.name in ("hunt", "cap") else None
    if not (contact and contact.held):
        return item
    if item.name == "cap":
        doubt = f"That is a patrol over {contact.track}. To go after it, say “intercept”."
        return replace(item, doubt=item.doubt or doubt * (contact.last.domain == Domain.AIR))
    if contact.last.domain != Domain.SUBMARINE or {*values} != {"place"}:
        return item
    return replace(item, values={"target": contact.track})


def _assigned(items: list[Item], view: View) -> list[Item]:
    """ "Ajax on T5" needs no question if T5 is known for an enemy."""
    for place, item in enumerate(items):
        if item.values.get("by") == "assigning":
            before = [one.role for one in items[:place] if one.role != Role.COMMA]
            foe = view.contact(item.values["target"])
            if before[-1:] == [Role.ADDRESS] and foe and foe.identity == Identity.HOSTILE:
                items[place] = replace(item, doubt="" if item.doubt == _AN_ATTACK else item.doubt)
    return items


def _hastened(items: list[Item]) -> list[Item]:
    """To race somewhere is to go at full speed, unless that leg is given a speed."""
    for place, item in enumerate(items):
        if "haste" not in item.values:
            continue
        values = {slot: value for slot, value in item.values.items() if slot != "haste"}
        items[place] = replace(item, values=values)
        after = items[place + 1 :]
        leg = (*takewhile(_goes_on, items[:place][::-1]), *takewhile(_goes_on, after))
        if not any(one.name in _SPEEDS for one in leg):
            end = place + 1 + len([*takewhile(lambda one: one.role == Role.DETAIL, after)])
            items.insert(end, Item(Role.INTENT, item.end, item.end, "pace", {"pace": "full"}))
    return items


def _goes_on(item: Item) -> bool:
    return item.role != Role.ADDRESS and item.name != "then"


def _with(item: Item, more: Item, **values: str) -> Item:
    return replace(
        item,
        values={**more.values, **item.values, **values},
        who=item.who or more.who,
        doubt=item.doubt or more.doubt,
    )


def _detailed(item: Item, view: View) -> Item:
    """A range makes an approach of a passage to a track, and a weapon an attack of a chase."""
    values = dict(item.values)
    if item.name == "goto" and "range" in values and view.contact(values["place"]):
        values["target"] = values.pop("place")
        return replace(item, name="close", values=values)
    if item.name == "chase" and "weapon" in values:
        return replace(item, name="attack", values={**values, "closing": "yes"})
    return item


def _add(items: list[Item], item: Item, view: View, flies_by_mission: bool) -> None:
    if item.name == "next_target":
        # "Check T2, then T3".
        last = next(one for one in items[::-1] if one.role in ORDER_ROLES)
        again = replace(last, values={**last.values, "target": item.values["target"]}, who=None)
        items += [
            Item(Role.JOINT, item.start, item.start, "then"),
            replace(again, doubt=item.doubt),
        ]
        return
    if item.name == "likewise":
        # "Ajax attack T1, Leander T2".
        last = next(one for one in items[::-1] if one.role in ORDER_ROLES)
        items.append(replace(item, name=last.name, values={**last.values, **item.values}))
        return
    timed = [one for one in items if one.role not in (Role.COMMA, Role.AND)][-1:]
    if item.values.get("by") == "then" and timed and timed[0].name.startswith(("for ", "until ")):
        # "Hold until 0900, then Rennell".
        items.append(Item(Role.JOINT, item.start, item.start, "then"))
    for place in reversed(range(len(items))):
        earlier = items[place]
        if earlier.role in (Role.ADDRESS, Role.JOINT) or (item.who and item.who != earlier.who):
            break
        if earlier.role not in ORDER_ROLES:
            continue
        if one := _as_one(earlier, item, view, flies_by_mission):
            items[place] = replace(one, doubt=one.doubt or item.doubt or earlier.doubt)
            return
        if earlier.name == "attack" and "target" in earlier.values and item.name == "weapons_hold":
            item = replace(item, doubt=item.doubt or "An attack fires. To watch it, say “shadow”.")
        passage = earlier.name == "goto" or (
            earlier.name == "close" and item.name in ("buoys", "dip")
        )
        if passage and _waits_for_arrival(item, flies_by_mission):
            items.append(Item(Role.JOINT, item.start, item.start, "then"))
        if (
            earlier.name in ("attack", "strike")
            and item.name == "return"
            and "target" in earlier.values
        ):
            # "Bomb T1 and go home".
            items.append(Item(Role.JOINT, item.start, item.start, "then"))
        salvo = item.name == "fire" and not {"count", "weapon", "text"}.isdisjoint(item.values)
        if salvo and earlier.name in ("close", "intercept") and "range" in earlier.values:
            # On a grid it keeps station at that range, which has no end of its own.
            joints = [f"until within {earlier.values['range']}"] * (view.space.kind != "sea")
            items += [Item(Role.JOINT, item.start, item.start, name) for name in (*joints, "then")]
        if earlier.name not in _AT_ONCE and item.name not in _AT_ONCE:
            break
    items.append(_inheriting(item, items))


def _waits_for_arrival(item: Item, flies_by_mission: bool) -> bool:
    # Where searches are standing missions, they are flown on the way too.
    standing = item.name == "search" and flies_by_mission
    elsewhere = "place" in item.values and item.name not in _AT_A_PLACE
    return item.name in _ON_ARRIVAL and not (elsewhere or standing)


def _as_one(first: Item, second: Item, view: View, flies_by_mission: bool) -> Item | None:
    if Role.FORMAL in (first.role, second.role):
        heralds = first.role == Role.INTENT and second.name in _HERALDS.get(first.name, ())
        return replace(second, who=first.who) if heralds else None
    one, two = first.values, second.values
    agree = all(two.get(slot, value) in (value, IT) for slot, value in one.items())
    for vague, exact in ((first, second), (second, first)):
        steadies_after = vague is second and vague.name == "steady"
        if exact.name in _HERALDS.get(vague.name, ()) or (steadies_after and exact.name == "turn"):
            return _with(exact, vague) if agree else None
        if (vague.name, exact.name) == ("pace", "speed") and _fits(vague, exact):
            return replace(exact, who=exact.who or vague.who)
        announces = vague.name == "fire" or (vague.name == "attack" and vague is first)
        if announces and not vague.values and exact.name in _SHOTS:
            return _with(exact, vague)
    if second.name == "fire_next" and first.name in ("fire", "tubes"):
        # "Fire one, fire two" counts the tubes off.
        if one.get("count", "").isdecimal() and two["count"] == str(int(one["count"]) + 1):
            return replace(first, values={**one, **two})
        return None
    reaims = second.name in ("fire", "strike") and {*two} == {"target"}
    if first.name == "give_up" and (second.name in _TASKS or reaims):
        # "Stop chasing T1 and rejoin the convoy": the new task ends the old.
        return replace(second, who=second.who or first.who)
    if first.name == "course" and second.name == "run":
        return replace(first, name="goto", values={"place": f"{two['range']} {one['course']}"})
    far = two.get("range") or " ".join(two.get("where", "").split()[:2])
    beside = far and second.name in ("station", "follow", "goto") and first.end == second.start
    if first.name == "course" and beside:
        values = {"place": f"{far} {one['course']}"}
        return replace(first, name="goto", values=values, doubt=_GO_OR_KEEP)
    if second.name == "stop" and two.get("by") == "there":
        if first.name in _WITH_A_GUIDE[:3] or first.name in (
            "station",
            "wait_at",
            "shadow",
            "quarter",
        ):
            return first
        if first.name == "goto" and view.unit(one["place"].partition(" from ")[2]):
            # "Go 3 miles south of Ajax and keep that position".
            return replace(first, name="station", values={"where": one["place"]})
    if first.name == second.name == "course" and two.get("by") == "restating":
        return replace(second, who=first.who)
    if second.name in _LEADS_INTO.get(first.name, ()) and {*one} <= {"side", "hard"}:
        return replace(second, who=second.who or first.who)
    if first.name == second.name and agree and first.name not in ("fire", "snapshot", "turn"):
        return _with(first, second) if first.name != "speed" or one == two else None
    if flies_by_mission and first.name == "launch" and second.name in _MISSIONS and agree:
        second = replace(second, name="strikes_free") if second.name == "weapons_free" else second
        return _with(second, first, by="air")
    if first.name in ("close", "seek") and not one and second.name == "attack" and not two:
        return replace(first, name="attack", values={"closing": "yes"})
    if first.name == "close" and not one and second.name in APPROACHES and "target" in two:
        return _with(second, first)
    if first.name == "close" and set(one) == {"target"} and second.verb == "board" and agree:
        return _with(second, first, target=one["target"])
    if first.name == "identify" and second.name == "close" and "range" in two and agree:
        return _with(second, first, target=one["target"])
    if first.name == "close" and not one and second.name == "attack":
        return _with(second, first, closing="yes")
    if first.name == "close" and not one and second.name in ("engage", "fire"):
        return _with(second, first, closing="yes")
    if first.name in _WITH_A_GUIDE and second.name in _WITH_A_GUIDE and "guide" in one:
        two = {**two, "guide": one["guide"]} if two.get("guide") in ("her", IT) else two
        second = replace(second, values=two)
        agree = all(two.get(slot, value) == value for slot, value in one.items())
    if first.name in _WITH_A_GUIDE and second.name in _WITH_A_GUIDE and agree and "guide" in one:
        if second.name in ("refuel", "escort") and set(one) <= {"guide", "by"}:
            return _with(second, first)
        return first if second.name != "refuel" and set(two) <= {"guide", "by"} else None
    if flies_by_mission and first.name == "launch" and "plane" in one and second.name == "course":
        return _with(replace(second, name="search"), first)
    if first.name == "guns_free" and second.name in ("fire", "attack") and "weapon" not in two:
        return _with(second, first, weapon="gun")
    guide = one.get("guide", "")
    chased = second.name in ("chase", "intercept") and two.get("target") in (guide, IT)
    if first.name == "follow" and chased and "range" not in one and view.contact(guide):
        return replace(second, values={**two, "target": guide}, who=first.who)
    if first.name == "course" and second.name == "leave" and not two and view.space.kind == "sea":
        # "Turn west and escape".
        return first
    if first.name == "course" and second.name == "leave" and not two and flies_by_mission:
        return replace(second, who=first.who)
    with_a_guide = second.name in _WITH_A_GUIDE[:3] and {*two} <= {"guide", "by"}
    if first.name == "detach" and with_a_guide and flies_by_mission and "guide" in two:
        # "Cairo leaves Force X and joins the convoy" moves no whole force.
        return _with(first, second, by="escort" if second.name != "join" else "join")
    if first.name == "goto" and set(one) == {"place"}:
        return _gone_to(first, second, view)
    if first.name in _FINDS_A_TRACK and set(one) == {"target"} and second.name in ON_A_TRACK:
        aimed = second.name != "fire" or first.name == "attack"
        only_watches = first.name == "attack" and second.name in ("shadow", "identify")
        if agree and aimed and not only_watches:
            return _with(second, first, target=one["target"], closing="yes")
    return None


def _fits(pace: Item, speed: Item) -> bool:
    if "knots" not in speed.values:
        return pace.values["pace"] != "half"
    return (pace.values["pace"] == "slow") == (float(speed.values["knots"]) <= _SLOW_KT)


def _gone_to(goto: Item, then: Item, view: View) -> Item | None:
    """The second order takes the unit there by itself."""
    place, who = goto.values["place"], goto.who or then.who
    slot = "guide" if view.unit(place) else "target" if view.contact(place) else "place"
    fitting = {"guide": _WITH_A_GUIDE, "target": ON_A_TRACK, "place": _AT_A_PLACE}[slot]
    offset = then.values.get("place", "")
    if then.name == "goto" and _OFFSET.fullmatch(offset) and not place[0].isdigit():
        # "Go near Malta, 2 zones west of it".
        return replace(goto, values={"place": f"{offset} from {place}"}, doubt=_ONE_PLACE)
    if then.name == "patrol" and "first" not in then.values:
        return replace(then, values={**then.values, "first": place}, who=who)
    if then.name == "escort" and slot == "place" and not then.values:
        return goto
    if then.name not in fitting or then.name == "fire":
        return None
    if then.values.get(slot, IT) not in (place, IT) or (slot == "place" and "guide" in then.values):
        return None
    closing = {"closing": "yes"} if slot == "target" else {}
    return replace(then, values={**then.values, slot: place, **closing}, who=who)


def _inheriting(item: Item, before: list[Item]) -> Item:
    """In "go to Tulagi, then shell it", or "close T1 and fire", the object is not said twice."""
    named = [one.who for one in (*before, item) if one.who]
    if item.values.get("guide") == "her" and len(named) > 1 and len(named[-2].units) == 1:
        # "Send Ajax to Malta and have Leander follow her".
        return replace(item, values={**item.values, "guide": named[-2].units[0]})
    last = next((one for one in before[::-1] if one.role in (*ORDER_ROLES, Role.ADDRESS)), None)
    if last is None or item.role != Role.INTENT:
        return item
    values = dict(item.values)
    if item.name == "fire" and values.get("target", IT) == IT and "target" in last.values:
        values["target"] = last.values["target"]
    if item.name == "patrol" and "place" in last.values and not {"first", "axis"} & {*values}:
        values["first"] = last.values["place"]
    if item.name in ("bombard", "bomb") and "place" not in values and "place" in last.values:
        values["place"] = last.values["place"]
    return item if values == item.values else replace(item, values=values)
