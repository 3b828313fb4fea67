"""Words that are read one way, but could be meant another. The player is then asked."""

from collections.abc import Sequence
from dataclasses import replace

from game.core.knowledge.contacts import WEAPONS
from game.core.orders.speech.figures import distance
from game.core.orders.speech.items import ORDER_ROLES, SHOTS, Item, Parse, Role
from game.core.orders.speech.line import Line
from game.core.orders.speech.roster import Roster

_HOSTILE_ACTS = (*SHOTS, "attack", "strike", "bomb", "bombard")
_IF_NEED_BE = ("if necessary", "if needed", "if need be", "as necessary", "as needed")
_OTHER_UNITS = frozenset(("km", "kilometres", "kilometers", "yards", "yd", "kyd"))
_TELLING = _OTHER_UNITS | {
    *("kill", "silence", "their", "aim", "over", "if", "as", "arrive", "reach", "be", "is", "has"),
    *("near", "next", "close", "turn", "your", "train", "out", "stick"),
}
"""A line with none of these needs no caution."""


def cautioned(parse: Parse, line: Line, roster: Roster) -> Parse:
    if _TELLING.isdisjoint(line.texts):
        return parse
    items = (
        replace(item, doubt=doubt)
        if not item.doubt and (doubt := _caution(item, parse.items, line, roster))
        else item
        for item in parse.items
    )
    return replace(parse, items=tuple(items))


def _caution(item: Item, items: Sequence[Item], line: Line, roster: Roster) -> str:
    words = line.texts[item.start : item.end]
    if item.role == Role.ADDRESS and item.who and len(item.who.units) > 1:
        # "Ajax, Leander is to attack".
        apart = "," in words and "and" not in words and line.scan.text(item.end) in ("is", "has")
        return "Is that for all of them?" * apart
    if item.role not in ORDER_ROLES:
        return ""
    ranged = item.role == Role.FORMAL and item.name in ("close", "shadow", "intercept")
    far = words[-1] if ranged and words[-2:-1] in (["to"], ["at"]) else item.values.get("range", "")
    if far.isdecimal() and not _OTHER_UNITS.isdisjoint(line.texts):
        return f"Is that {far} {line.scan.view.space.unit}? Give its unit."
    if item.name == "radar_off" and "radarsite" in roster.reported:
        theirs = not {"kill", "silence", "their"}.isdisjoint(words)
        return "Its own radar? To attack the enemy's, name the track." * theirs
    if item.name in ("goto", "run", "close") and _is_a_cue(item, line):
        return "Is that where to go? To wait for a range, say “when” and what is to be within it."
    if item.name in ("goto", "close") and "your back" in " ".join(words):
        return "Toward it? For the other way, say “turn away from”."
    if item.name == "goto":
        arrives = not {"arrive", "reach", "be"}.isdisjoint(line.texts[: item.end])
        timed = any(one.name.startswith(("at ", "in ")) for one in items if one.start >= item.end)
        return "That is when it would set out, and not when it would arrive." * (arrives and timed)
    if item.name == "search" and "out for" in " ".join(words) and "place" in item.values:
        warns = words[0] in ("watch", "look") and line.scan.view.contact(item.values["place"])
        return "Is that only a warning? A search would go to it." * bool(warns)
    if "stick" in words and item.values.get("kind") in WEAPONS:
        return "Is it to follow the enemy's? To choose a weapon, name it in an attack."
    if item.name not in _HOSTILE_ACTS:
        return ""
    if any(line.scan.phrase(at, _IF_NEED_BE) for at in range(line.size)):
        return "It cannot judge the need, and would attack now."
    aside = "over" in words and not {"fire", "shoot"}.isdisjoint(words)
    return "That would fire to hit." * (
        aside or words[:2] == ["aim", "at"] or words[:1] == ["train"]
    )


def _is_a_cue(goto: Item, line: Line) -> bool:
    """As in "slow down near T1" and "turn north in 10 miles"."""
    first = line.texts[goto.start : goto.start + 2]
    switched = line.scan.text(goto.start - 1) in ("on", "off") and first == ["close", "to"]
    if switched or first[0] in ("near", "next"):
        return goto.start > 0
    words = range(max(0, goto.start - 1), goto.end - 1)
    far = any(line.texts[at] in ("in", "at") and any(distance(line, at + 1)) for at in words)
    leg = goto.name != "close" and " from " not in goto.values.get("place", "")
    return far and leg and "turn" in line.texts
