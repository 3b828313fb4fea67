"""Other orders for a line's words, for when a name, a time or a speed splits a phrase in two.

"Send Ajax at full speed to Malta" is tried as "Send Ajax to Malta, at full speed". No word is lost
but the preposition that marked who obeys.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from game.core.orders.speech.abbreviations import is_a_word, is_skeleton
from game.core.orders.speech.items import ORDER_ROLES, Parse, Role
from game.core.orders.speech.line import Line, Span, Who
from game.core.orders.speech.parser import Parser

_MOVING = frozenset(("course", "course_speed", "turn", "reverse", "speed", "pace", "goto", "leave"))
_SETTING = _MOVING - {"goto", "leave"} | {
    *("silent", "unsilent", "quiet", "active", "passive", "sensors_on", "sensors_off", "emcon"),
    *("radar_on", "radar_off", "sonar_on", "sonar_off", "array_out", "array_in", "zigzag"),
    *("jammer_on", "jammer_off", "depth", "altitude", "stop", "one_ping", "radar", "sonar"),
}
_FLYING = frozenset(("search", "cap", "hunt", "strike", "bomb", "launch", "buoys", "search_off"))
_FIRING = frozenset(("fire", "snapshot", "tubes", "attack", "engage", "charges", "decoy"))
_TOGETHER = _MOVING | _FLYING | _FIRING | {"return", "patrol", "close", "intercept", "bombard"}
_WHO_OBEYS: dict[str, frozenset[str] | None] = {
    "with": _TOGETHER
    | {"shadow", "escort", "unload", "mines", "minesweep", "interdict", "guard"}
    | {"avoid", "fight", "hunt", "ram", "zigzag", "stop", "chase"},
    "using": None,
    "from": _FIRING | _FLYING,
    "on": _SETTING,
    "aboard": _SETTING,
    "in": _SETTING,
    "for": _SETTING | {"weapons_free", "weapons_tight", "weapons_hold", "rest"},
    "of": _SETTING,
}
"""The word before a name, and the intents with which it marks who obeys. None is any."""
_AT_A_BASE = ("at", "from", "of", "in", "on")
_OWNED = ("SPEED", "STEER", "RADAR", "SONAR", "JAMMER", "ARRAY", "DEPTH", "ALTITUDE", "RUDDER")
_SET_ASIDE = ("speed", "pace", "altitude", "depth", "zigzag")


_HAS_A_W = re.compile(r"\bw(?![a-z])", re.IGNORECASE)
_SLASHED = {
    re.compile(pattern, re.IGNORECASE): word
    for pattern, word in {
        r"\bw/ ?in?\b": "within",
        r"\bw/o(?:ut)?\b": "without",
        r"\bb/w\b": "between",
        # `W/3` is a course and a speed.
        r"\bw/(?: |(?=[a-z]{3}))": "with ",
        r"(?:(?<=engage )|(?<=defend )|(?<=\beng )|(?<=\bdef ))w/? ?(?=\d)": "with ",
    }.items()
}


@dataclass(frozen=True)
class Rewording:
    text: str
    intents: frozenset[str] | None = None
    """What the line must then say, or the name was the object of the order after all."""
    companion: bool = False

    def then(self, further: "Rewording") -> "Rewording":
        intents = self.intents if further.intents is None else further.intents
        return Rewording(further.text, intents, self.companion or further.companion)

    def fits(self, parse: Parse) -> bool:
        said = (item.name for item in parse.items if item.role in ORDER_ROLES)
        return self.intents is None or self.intents.issuperset(said)


def without_slashes(text: str) -> str:
    for pattern, word in _SLASHED.items() if _HAS_A_W.search(text) else ():
        text = pattern.sub(word, text)
    return text


def spelt_out(line: Line, verbs: Sequence[str]) -> str:
    """The line with its short forms in full. Any verb may be cut to its consonants."""
    text, short_forms = line.scan.line, line.grammar.short_forms
    for at, token in reversed([*enumerate(line.scan.tokens)]):
        word = token.text
        cut = len(word) > 2 and not (token.kind != "word" or is_a_word(line, at))
        fits = {v for v in verbs if v[0] == word[0] and is_skeleton(word, v)} if cut else set()
        if full := short_forms.get(word) or (len(fits) == 1 and fits.pop()):
            text = f"{text[: token.start]} {full} {text[token.end :]}"
    return text if text == line.scan.line else " ".join(text.split())


def rewordings(parser: Parser) -> Iterator[Rewording]:
    line, scan = parser.line, parser.scan
    lead = _longest(parser.matcher.spans("who", 0))
    head, body = scan.typed(0, lead), scan.skip(lead, ",", ":")

    def without(start: int, end: int) -> str:
        return f"{scan.typed(body, start)} {scan.typed(end, len(scan))}"

    for at in range(body + 1, len(line)) if head else ():
        # "Everyone stop except Ajax".
        for end, _ in line.hits[at].get("EXCEPT", ()):
            if any(s.end == len(line) for s in parser.matcher.spans("who", scan.skip(end, "the"))):
                yield Rewording(f"{head} {scan.typed(at, len(line))}: {scan.typed(body, at)}")
    passed = body
    for at in range(body + 1, len(line)):
        spans = (
            parser.matcher.spans("who", at) if at >= passed and parser.names.could_begin(at) else []
        )
        if spans:
            span = max(spans, key=lambda span: span.end)
            assert isinstance(span.value, Who)
            start, passed = line.back_over_articles(at), span.end
            name, marker = scan.typed(start, passed), scan.text(start - 1)
            if marker in _AT_A_BASE and _ends_with_planes(parser, start - 1):
                yield Rewording(f"{head} {name}: {without(start - 1, passed)}", _FLYING | _FIRING)
            elif marker == "of" and not any(line.ends(start - 1, one) for one in _OWNED):
                continue
            elif marker in _WHO_OBEYS:
                units = (scan.view.unit(one) for one in span.value.units)
                joined = head and marker == "with" and not any(u and u.parent for u in units)
                if head and not joined and _is_a_stranger(parser, lead, span.value):
                    continue
                text = f"{head}{' and' * bool(joined)} {name}: {without(start - 1, passed)}"
                yield Rewording(text, _WHO_OBEYS[marker], marker == "with" and not head)
            elif not head and line.ends(start, "HANDLE"):
                yield Rewording(f"{name}: {without(start, passed)}")
            elif not head and passed == len(line) and "~link" not in line.hits[start - 1]:
                yield Rewording(f"{name}: {without(start, passed)}", _SETTING | {"weapons_free"})
    for at in range(body + 1, len(line) - 2):
        # "Attack with guns the nearest ship".
        means = (s for kind in ("weapon", "plane") for s in parser.matcher.spans(kind, at + 1))
        after_a_verb = (
            line.texts[at] in ("with", "using")
            and scan.kind(at - 1) == "word"
            and line.is_known(at - 1)
        )
        if after_a_verb and 0 < (end := _longest(means)) < len(line):
            yield Rewording(
                f"{scan.typed(0, at)} {scan.typed(end, len(line))} {scan.typed(at, end)}"
            )
    passed = body
    for at in range(body + 1, len(line) - 1):
        movable = [
            item
            for item, _, _ in (parser.beginning_at(at) if at >= passed else ())
            if (item.role == Role.JOINT and item.name != "then")
            or (item.role == Role.INTENT and item.name in _SET_ASIDE and not item.who)
        ]
        marked = "~link" in line.hits[at - 1] and line.texts[at - 1] != "to"
        for item in sorted(movable, key=lambda item: -item.end)[:1]:
            if (passed := item.end) < len(line) and "THEN" not in line.hits[passed]:
                start = at - (marked and item.role == Role.INTENT)
                comma = "," * (item.role == Role.INTENT)
                moved = f"{without(start, passed)}{comma} {scan.typed(start, passed)}"
                if not any("THEN" in hits for hits in line.hits[passed:]):
                    yield Rewording(f"{head}{':' * bool(head)} {moved}")


def _is_a_stranger(parser: Parser, lead: int, who: Who) -> bool:
    """It is neither among those that the line begins with, nor carried by them."""
    heads = (span.value for span in parser.matcher.spans("who", 0) if span.end == lead)
    names = {name for head in heads if isinstance(head, Who) for name in head.units}
    units = filter(None, map(parser.scan.view.unit, who.units))
    return not any(unit.name in names or unit.parent in names for unit in units)


def _longest(spans: Iterable[Span]) -> int:
    return max((span.end for span in spans), default=0)


def _ends_with_planes(parser: Parser, end: int) -> bool:
    starts = range(max(0, end - 3), end)
    typed = (span.end for start in starts for span in parser.matcher.spans("plane", start))
    return end in typed or parser.line.ends(end, "PLANES") or parser.line.ends(end, "FIGHTERS")
