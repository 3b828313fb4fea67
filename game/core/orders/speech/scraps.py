"""Asks about a reading in which an order rests on a scrap of the line.

A line can nearly always be cut into phrases somehow. The cuts that are doubted here are those that
right readings all but never need.
"""

from collections.abc import Sequence
from dataclasses import replace

from game.core.knowledge.contacts import Identity
from game.core.orders.model import IT
from game.core.orders.speech.items import ORDER_ROLES, Item, Parse, Role
from game.core.orders.speech.line import Line
from game.core.orders.speech.matcher import Matcher

_STANDING = frozenset(("weapons_free", "strikes_free"))
_LAUNCHES = frozenset(("tubes", "snapshot", "charges", "throw"))
_OPENS_FIRE = _STANDING | _LAUNCHES | {"guns_free", "engage", "attack", "fire", "strike"}
_ARMED = frozenset(("weapon", "count", "kind", "pick", "plane"))
_FIRING = frozenset(("FIRE", "SHOOT", "ATTACK", "STRIKE", "SOW", "CHARGES"))
_HAVING = ("has", "need", "needs", "want", "wants")
_GIVING = ("get", "gets", "give", "gives")
_PRAISE = ("good", "great", "fine", "direct")
_NOT_FOR_GOOD = ("it", "them", "him", "her", "bit", "little", "slightly")
_SENSING = ("radar_on", "sonar_on")
_US = frozenset(("us", "me"))
_OWN_ORDER = "Is “{}” an order of its own?"


def doubted(parse: Parse, merged: Parse, matcher: Matcher) -> Parse:
    """`merged` with a doubt, if `parse`, from which it was made, has a scrap in it."""
    line, is_lenient = matcher.line, bool(matcher.echoes or matcher.weak)
    doubt = _cut(parse.items, line, is_lenient) if len(parse.items) > 1 else ""
    # Phrases that came to one order were not cut apart.
    doubt = doubt and doubt * (merged.orders > 1)
    doubt = doubt or _reported(parse.items, line)
    for item in merged.items:
        if doubt:
            break
        if item.role == Role.ADDRESS:
            doubt = _listed(item, line)
        elif item.role != Role.INTENT:
            continue
        elif item.name in _OPENS_FIRE:
            doubt = _opening_fire(item, parse.items, line, is_lenient)
        elif item.name == "leave" and "edge" not in item.values:
            doubt = _leaving(item, line)
        elif item.name == "goto":
            doubt = _at_a_track(item, line) or _as_a_signal(item, merged, line)
        elif item.name in ("cap", "launch") and is_lenient:
            # "Fighters down".
            doubt = "Is that to send them up?" * (line.scan.text(item.end) in ("down", "back"))
    if not doubt:
        return merged
    first, *rest = merged.items
    return replace(merged, items=(replace(first, doubt=first.doubt or doubt), *rest))


def _reported(items: Sequence[Item], line: Line) -> str:
    """In "T1 is hunting us" the hunting is the enemy's."""
    words = line.texts
    for at in (n for n in range(1, line.size - 1) if words[n - 1] in ("is", "are")):
        done_to_us = words[at].endswith("ing") and not _US.isdisjoint(words[at + 1 : at + 3])
        if done_to_us and any(i.role in ORDER_ROLES and i.start <= at < i.end for i in items):
            return "That reads as a report of what the enemy is doing. Is it an order?"
    return ""


def _has(line: Line, item: Item, name: str) -> bool:
    return any(name in hits for hits in line.hits[item.start : item.end])


def _said(item: Item, line: Line) -> str:
    return line.scan.typed(item.start, item.end)


def _runs_on(item: Item, before: Item, line: Line) -> bool:
    return before.role in (*ORDER_ROLES, Role.DETAIL) and not line.parts(item.start)


def _opening_fire(item: Item, items: Sequence[Item], line: Line, is_lenient: bool) -> str:
    """It takes a word that can mean little else, or a plain enemy and nothing in the way."""
    values = item.values
    warlike = any("WARLIKE" in hits for hits in line.hits)
    if _is_news(item, line):
        plain = False
    elif item.name in _LAUNCHES or not _ARMED.isdisjoint(values):
        plain = not _only_counts(item, line)
    elif values.get("target", IT) != IT:
        # "Get T7 to stop", "get T6 on sonar".
        contact = line.scan.view.contact(values["target"])
        after = next((one for one in items if one.start == item.end), None)
        more = after and after.role in (*ORDER_ROLES, Role.REASON) and not line.parts(item.end)
        unsure = more or (contact and contact.identity != Identity.HOSTILE)
        plain = warlike or not (unsure and _has(line, item, "EVERYDAY"))
    elif item.end - item.start == 1 and line.texts[item.start] == "free":
        # "Free to manoeuvre", "get free".
        plain = not (is_lenient or line.ends(line.back_over_articles(item.start), "~light"))
    else:
        cued = any(one.role == Role.JOINT for one in items)
        if hex_ := next((one for one in items if _could_be_a_hex(one, item, line)), None):
            return f"Is {line.texts[hex_.end - 1]} a time? To aim at a place, name the track there."
        plain = _has(line, item, "WARLIKE") or "air" in values.values() or (cued and "by" in values)
        if item.name in _STANDING and "by" not in values and not _has(line, item, "ANY"):
            # "Bomb at sea" and "attack nearby" say where, and give no leave to fire.
            plain = plain and _has(line, item, "LEEWAY")
    return "" if plain else f"Does “{_said(item, line)}” mean to open fire?"


def _only_counts(shot: Item, line: Line) -> bool:
    """With no verb of firing: "keep two torpedoes for T6", "we have two in the stern tubes"."""
    verbs = (hits for hits in line.hits[shot.start : shot.end] if "=arm" not in hits)
    if not all(map(_FIRING.isdisjoint, verbs)):
        return False
    before = line.scan.text(shot.start - 1)
    other = line.ends(shot.start, "SAVE") or line.ends(shot.start, "~light") or before in _HAVING
    stowed = shot.name == "tubes" and "in" in line.texts[shot.start : shot.end]
    return stowed or (other and before not in _GIVING and not line.ends(shot.start, "FIRE"))


def _is_news(shot: Item, line: Line) -> bool:
    """ "Stern tubes empty", or "good hit on T7"."""
    praised = line.scan.text(shot.start - 1) in _PRAISE and not line.parts(shot.start)
    return praised or line.texts[shot.end - 1] == "empty"


def _could_be_a_hex(joint: Item, shot: Item, line: Line) -> bool:
    """The 1815 of "fire at 1815"."""
    space, word = line.scan.view.space, line.texts[joint.end - 1]
    timed = joint.name.startswith("at ") and (joint.start, joint.end) == (shot.end, shot.end + 2)
    odd = timed and word.isdecimal() and not word.endswith("00")
    return odd and space.kind != "sea" and bool(space.grid.cell_numbered(word))


def _leaving(item: Item, line: Line) -> str:
    """ "Leave it" and "withdraw a bit" say something else."""
    after = line.scan.text(line.scan.skip(item.end, "a"))
    plain = _has(line, item, "GONE") and after not in _NOT_FOR_GOOD
    return "" if plain else f"Does “{_said(item, line)}” mean to leave the map?"


def _at_a_track(goto: Item, line: Line) -> str:
    """Neither "turn T7 back" nor "the same course as T7" says to go where it is now."""
    contact = line.scan.view.contact(goto.values.get("place", ""))
    if not contact or any(_has(line, goto, name) for name in ("BOUND", "LASTSEEN", "where")):
        return ""
    return f"Is it to go to where {contact.track} is now?" * contact.held


def _as_a_signal(goto: Item, merged: Parse, line: Line) -> str:
    """ "Ajax to Leander, go north" may say who speaks to whom."""
    place = goto.values.get("place", "")
    bare = line.texts[goto.start] == "to" and line.scan.text(goto.end) in (",", ":")
    steered = any(item.name in ("course", "goto") for item in merged.items if item is not goto)
    return f"Is that said to {place}?" * bool(bare and steered and line.scan.view.unit(place))


def _cut(items: Sequence[Item], line: Line, is_lenient: bool) -> str:
    """`is_lenient` if words were passed over to read the line at all."""
    if not (is_lenient or "," in line.texts or "on" in line.texts):
        return ""
    for place, item in enumerate(items):
        if item.role not in ORDER_ROLES:
            continue
        words = range(item.start, item.end)
        if place and _runs_on(item, items[place - 1], line):
            straddles = any("COMMA" in line.hits[at] for at in words)
            # "Hold T6 on sonar" is no order to ping.
            means = item.name in _SENSING and line.texts[item.start] == "on"
            thin = is_lenient or straddles or (means and "target" in items[place - 1].values)
        else:
            # Every word of it is a name or a figure.
            thin = is_lenient and item.name != "likewise" and not any(map(line.is_known, words))
        if thin:
            return _OWN_ORDER.format(_said(item, line))
    return ""


def _listed(address: Item, line: Line) -> str:
    """In "Torpedo 6, carriers only, attack" the carriers are not spoken to."""
    if not address.who or len(address.who.units) < 2 or line.texts.count(",") < 2:
        return ""
    words = line.texts[address.start : address.end]
    if "," not in words or "and" in words:
        return ""
    last = line.scan.skip(address.end - words[::-1].index(","), *line.grammar.articles)
    by_kind = any(end == address.end for end, _ in line.hits[last].get("=kind", ()))
    return f"Is that for “{line.scan.typed(last, address.end)}” too?" * by_kind
