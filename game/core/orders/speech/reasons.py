"""Finds where a player says why: "so that they cannot hear us", "to cut them off".

Any words may follow such an opening, so a reason holds no figure, condition or doubt, and the
receipt quotes it.
"""

from collections.abc import Iterator

from game.core.orders.speech import figures
from game.core.orders.speech.items import SHOTS, Item, Role
from game.core.orders.speech.line import Line
from game.core.orders.speech.names import Names

REASON_LISTS = frozenset(("BECAUSE", "TO", "REMARK", "NEWS"))
"""One of these opens any reason that does not begin its line."""
_COST = 0.9
"""Just less than an order's."""
_COST_IF_AN_ORDER_MAY_FOLLOW = 1.45
_LEAD_TO_AN_ORDER = ("launch", "goto", "close", "return", "detach", "station")
"""In "launch the helicopter to look for submarines", the looking is ordered too."""
_GOES_TO = ("intercept", "join", "rejoin", "shadow", "follow", "chase", "pursue", "close", "meet")
_SHUNS = ("avoid", "evade", "escape", "stay", "keep", "hide")
_ENDS = (",", ":", "and", "then")
_UNSURE = "I cannot tell where your reason ends."


def reasons(line: Line, names: Names, at: int, order: str) -> Iterator[tuple[Item, float]]:
    """`order` is the last before this point, if there is one."""
    hits = line.hits[at]
    caused = [end for end, _ in hits.get("BECAUSE", ())]
    aimed = [end for end, _ in hits.get("TO", ()) if "AIM" in line.hits[end]]
    if at == 0 and "so" in line.texts[2:]:
        # "They have seen us, so turn away". A name in it could be who is to obey.
        end = line.texts.index("so", 2)
        clause = "WE" in hits or "enemy" in line.texts[:2]
        named = any(names.could_begin(n) and any(names.units.who(n)) for n in range(end))
        if clause and not named and _is_plain(line, names, 0, end):
            yield _reason(line, 0, end + 1), _COST_IF_AN_ORDER_MAY_FOLLOW + 1
    if order and order not in SHOTS and (line.texts[at - 1] == "," or line.parts(at)):
        # "Come home, you're low on fuel".
        denies = any("NOT" in later for later in line.hits[at:])
        if "REMARK" in hits and not denies and "," not in line.texts[at:]:
            remark = _is_plain(line, names, at, len(line)) and "and" not in line.texts[at:]
            yield from [(_reason(line, at, len(line)), _COST_IF_AN_ORDER_MAY_FOLLOW + 1)] * remark
    tracks = names.contacts.target(at) if any("THREATENS" in one for one in line.hits) else ()
    told = [hit for span in tracks for hit in line.hits[span.end].get("THREATENS", ())]
    for end, _ in (*hits.get("NEWS", ()), *told):
        # "Torpedo inbound, take her deep".
        parted = line.scan.text(end) in ("", ",", "so") or line.parts(end)
        if parted and not any("WHEN" in one or "EACH" in one for one in line.hits[:at]):
            yield _reason(line, at, end), _COST_IF_AN_ORDER_MAY_FOLLOW
    if not (caused or aimed):
        return
    start = end = max(caused + aimed)
    while end < len(line) and line.texts[end] not in _ENDS and not line.parts(end):
        if line.texts[end] == "at" and {"=pace", "=height"} & line.hits[end + 1].keys():
            # "To cut them off at full speed" gives a speed too.
            break
        end += 1
    leads = line.scan.text(end) == "," and at == 0 and line.texts[0] != "so"
    if end > start and (order or leads) and _is_plain(line, names, start, end):
        doubt = _UNSURE * bool(caused and line.scan.text(end) == "and" != line.scan.text(end + 1))
        doubt *= line.scan.text(end + 1) != "then"
        dearer = not caused and order in _LEAD_TO_AN_ORDER and line.texts[start] not in _SHUNS
        # "Full speed to intercept T1" would otherwise keep its course.
        sets_off = order in ("speed", "pace") and line.texts[start] in _GOES_TO
        dearer = dearer or (sets_off and not caused)
        # "So turn north" orders, where "so we can hear" explains.
        if line.texts[at:start] == ["so"] and "WE" not in line.hits[start]:
            likewise = line.scan.text(start) in ("does", "do", "should", "will", "must", "is")
            if likewise or any(figures.is_measure(line.scan, n) for n in range(start, end)):
                return
            dearer = True
        yield _reason(line, at, end, doubt), _COST_IF_AN_ORDER_MAY_FOLLOW if dearer else _COST


def _reason(line: Line, start: int, end: int, doubt: str = "") -> Item:
    return Item(Role.REASON, start, end, line.scan.typed(start, end), doubt=doubt)


def _is_plain(line: Line, names: Names, start: int, end: int) -> bool:
    at = start
    while at < end:
        named = [*names.units.unit(at), *names.contacts.track(at)] if names.could_begin(at) else []
        if (line.scan.kind(at) != "word" and line.texts[at] != ",") or "HEDGE" in line.hits[at]:
            return False
        at = max([at + 1, *(span.end for span in named)])
    return True
