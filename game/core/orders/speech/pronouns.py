"""Puts a track to each order that leaves it unsaid: "it", "open fire", "at each"."""

import re
from dataclasses import replace

from game.core.orders.model import IT
from game.core.orders.speech.items import Item, Role

_AIMING = frozenset(("target", "persist", "opening"))
_TRACK = re.compile(r"\b(?:T\d+|(?:raid|group) [A-Z])\b")
_BARE_RANGE = re.compile(r"(when|until) (?:it )?(within .*)")
_OF_NO_OTHER_TRACK = re.compile(r"\w+ (within|beyond|it|damage|fuel|out|incoming|\d)")


def aimed(items: list[Item]) -> list[Item]:
    if any(item.role == Role.JOINT or not _AIMING.isdisjoint(item.values) for item in items):
        return [one for item in _with_pronouns(items) for one in _at_each(item)]
    return items


def _with_pronouns(items: list[Item]) -> list[Item]:
    """ "It" is the track last named, though that was to another unit. So is "open fire"."""
    cues = (item.name for item in items if item.name.startswith("when "))
    track = next((named[0] for cue in cues if (named := _TRACK.search(cue))), "")
    # "If attacked, open fire" is meant for the attacker, whoever else was named.
    alarmed = any(item.name.endswith((" incoming", " damage")) for item in items)
    cue = next((item.name for item in items[-1:] if item.name.startswith("when ")), "")
    for place, item in enumerate(items):
        values = item.values
        if item.role == Role.JOINT and item.name.startswith(("when ", "each ", "until ")):
            if _TRACK.fullmatch(track) and (bare := _BARE_RANGE.match(item.name)):
                item = items[place] = replace(item, name=f"{bare[1]} {track} {bare[2]}")
            if track and item.name == "when lost":
                doubt = "I cannot tell which track is to be lost." * (not _TRACK.fullmatch(track))
                name = item.name if doubt else f"when {track} lost"
                item = items[place] = replace(item, name=name, doubt=item.doubt or doubt)
            named, cue = _TRACK.search(item.name), item.name
            track = named[0] if named else track * bool(_OF_NO_OTHER_TRACK.match(item.name))
        elif item.role == Role.FORMAL:
            track = next(iter(_TRACK.findall(values["text"].upper())), track)
        elif item.role == Role.INTENT:
            if cue and "<" in values.get("target", ""):
                item = _nearest_by_then(item, cue)
                values = item.values
            if "persist" in values:
                item = _until_it_sinks(item)
            if track and "opening" in values and not alarmed:
                count = {"count": "all"} if values["opening"] == "all" else {}
                item = replace(item, name="fire", values={"target": track, **count})
            elif track and values.get("target") == IT:
                item = replace(item, values={**item.values, "target": track})
            items[place] = item
            track = track if values.get("target", IT) == IT else values["target"]
            others = (values.get(slot, "") for slot in ("place", "guide"))
            track = next(filter(_TRACK.fullmatch, others), track)
    return items


def _nearest_by_then(item: Item, cue: str) -> Item:
    """A condition on a range is set off by the nearest that meets it."""
    if " within " in cue and "<=" not in item.values["target"] and not _TRACK.search(cue):
        return replace(item, values={**item.values, "target": IT})
    return replace(item, doubt=item.doubt or "That is the nearest now. It may not be by then.")


def _at_each(item: Item) -> list[Item]:
    """ "Two torpedoes at each troopship" is a salvo for every one."""
    if "each" not in item.values:
        return [item]
    values = {slot: value for slot, value in item.values.items() if slot != "each"}
    listed = _TRACK.findall(values["target"].upper()) if "<" not in values["target"] else []
    tracks = listed or [values["target"]]
    return [replace(item, values={**values, "target": track}) for track in tracks]


def _until_it_sinks(item: Item) -> Item:
    """A shot that is to be repeated until the target is dead is an attack."""
    values = {slot: value for slot, value in item.values.items() if slot != "persist"}
    if item.name in ("fire", "attack", "chase") and values.get("count", "1") == "1":
        values.pop("count", None)
        return replace(item, name="attack", values=values)
    doubt = "One salvo is fired, and no more. To keep on, say “attack”." * (item.name == "fire")
    return replace(item, values=values, doubt=item.doubt or doubt)
