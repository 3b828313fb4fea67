"""Asks about a reading in which an order rests on a scrap of the line.

A line can nearly always be cut into phrases somehow. The cuts that are doubted here are those that
right readings all but never need: of 6,600 accepted lines of the benchmark, fewer than ten.
"""

from collections.abc import Sequence
from dataclasses import replace

from game.core.orders.model import IT
from game.core.orders.speech.items import ORDER_ROLES, Item, Parse, Role
from game.core.orders.speech.line import Line
from game.core.orders.speech.matcher import Matcher

_OPENS_FIRE = frozenset(
    ("weapons_free", "guns_free", "strikes_free", "engage", "attack", "fire", "strike")
)
_GRAVE = _OPENS_FIRE | {"leave"}
_STANDING = ("weapons_free", "strikes_free")
_OWN_ORDER = "Is “{}” an order of its own?"


def doubted(parse: Parse, merged: Parse, matcher: Matcher) -> Parse:
    """`merged` with a doubt, if `parse`, from which it was made, has a scrap in it."""
    line, orders = matcher.line, [item for item in parse.items if item.role in ORDER_ROLES]
    doubts = [_grave(item, line) for item in merged.items if item.name in _GRAVE]
    if len(orders) > 1 and merged.orders > 1:
        doubts.append(_cut(parse.items, line, bool(matcher.echoes or matcher.weak)))
    if parse.items[0].role == Role.ADDRESS and matcher.line.texts.count(",") > 1:
        doubts.append(_listed(parse.items[0], line))
    if not (doubt := next(filter(None, doubts), "")):
        return merged
    first, *rest = merged.items
    return replace(merged, items=(replace(first, doubt=first.doubt or doubt), *rest))


def _has(line: Line, item: Item, name: str) -> bool:
    return any(name in hits for hits in line.hits[item.start : item.end])


def _grave(item: Item, line: Line) -> str:
    """To open fire on no track, or to leave, takes a word that can mean little else."""
    if item.role != Role.INTENT or item.values.get("target", IT) != IT:
        return ""
    said = line.scan.typed(item.start, item.end)
    if item.name == "leave":
        plain = "edge" in item.values or _has(line, item, "GONE")
        return f"Does “{said}” mean to leave the map?" * (not plain)
    if {"weapon", "count", "kind", "pick", "plane", "by"}.isdisjoint(item.values):
        plain = _has(line, item, "WARLIKE")
        if item.name in _STANDING and not _has(line, item, "ANY"):
            # "Bomb at sea" and "attack nearby" say where, and give no leave to fire.
            plain = plain and _has(line, item, "LEEWAY")
        return f"Does “{said}” mean to open fire?" * (not plain)
    return ""


def _cut(items: Sequence[Item], line: Line, is_lenient: bool) -> str:
    """`is_lenient` if words were passed over to read the line at all."""
    for before, item in zip((None, *items), items, strict=False):
        if item.role not in ORDER_ROLES:
            continue
        words = range(item.start, item.end)
        follows = before is not None and before.role in (*ORDER_ROLES, Role.DETAIL)
        runs_on = follows and not line.parts(item.start)
        # Every word of it is a name or a figure.
        bare = is_lenient and not any(line.is_known(at) for at in words)
        straddles = runs_on and any("COMMA" in line.hits[at] for at in words)
        if (runs_on and is_lenient) or straddles or (bare and item.name != "likewise"):
            return _OWN_ORDER.format(line.scan.typed(item.start, item.end))
    return ""


def _listed(address: Item, line: Line) -> str:
    """In "Torpedo 6, carriers only, attack" the carriers are not spoken to."""
    words = line.texts[address.start : address.end]
    if "," not in words or "and" in words or not address.who or len(address.who.units) < 2:
        return ""
    last = line.scan.skip(address.end - words[::-1].index(","), *line.grammar.articles)
    by_kind = any(end == address.end for end, _ in line.hits[last].get("=kind", ()))
    return f"Is that for “{line.scan.typed(last, address.end)}” too?" * by_kind
