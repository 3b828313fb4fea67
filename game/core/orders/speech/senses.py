"""Rules out a word's reading where its neighbours show that it has another sense."""

from collections.abc import Callable

from game.core.orders.speech import figures
from game.core.orders.speech.line import Line

DOUBTFUL_FILLER = ("shes", "its", "with", "instead", "start", "starts", "both")
_OWN = ("your", "our", "my")
_STOCKS = ("fuel", "gas", "battery", "ammo", "ammunition")
_LIMITS = ("min", "minimum", "max", "maximum")
_POINTING = ("the", "that", "those", "this", "these", "any", "every")
_PRONOUNS = ("her", "him", "it", "them")
_SENDING = ("send", "put", "use", "launch", "release")
"""What follows is the side's own, though "send" and "put" may also fire a weapon."""


def is_an_adjective(line: Line, at: int) -> bool:
    """ "The fast aircraft" gives no speed, nor "the low one" a height."""
    after = line.hits[at + 1]
    return line.scan.text(at - 1) in _POINTING and ("=kind" in after or "UNIT" in after)


def _is_no_height(line: Line, at: int) -> bool:
    """The same, or "low on fuel"."""
    return is_an_adjective(line, at) or line.scan.text(line.scan.skip(at + 1, "on")) in _STOCKS


def _is_no_pace(line: Line, at: int) -> bool:
    """As in "half the fighters", "by half", "minimum 200 km" and "15 nm max"."""
    word, scan = line.texts[at], line.scan
    if word.isdecimal():
        # `2/3` is a speed, but "Hammer 1 2 3" is not.
        return line.gap(at + 1).strip() != "/"
    if word == "half":
        after = scan.skip(at + 1, "of", *line.grammar.articles)
        return line.before(at) == "by" or (after > at + 1 and "SPEED" not in line.hits[after])
    if word in _LIMITS and not ("SPEED" in line.hits[at + 1] or line.ends(at, "SPEED")):
        after = scan.skip(at + 1, "of", "range", "distance")
        ranges = (span for n in range(max(0, at - 4), at) for span in figures.distance(line, n))
        return any(figures.distance(line, after)) or any(span.end == at for span in ranges)
    return is_an_adjective(line, at)


def _is_an_origin(line: Line, at: int) -> bool:
    """In "north of Ajax", Ajax is neither the place nor who obeys."""
    of = line.back_over_articles(at) - 1
    return of > 0 and line.texts[of] == "of" and any(figures.compass(line, of - 1))


def _is_no_spot(line: Line, at: int) -> bool:
    """The same, or "to port of Ajax"."""
    of = line.back_over_articles(at) - 1
    sided = of > 0 and line.texts[of] == "of" and "=side" in line.hits[of - 1]
    return (sided and line.scan.text(of - 2) != "the") or _is_an_origin(line, at)


def skirts(line: Line, start: int, end: int, place: str) -> bool:
    """ "Go round T1" and "get off the tanker" are no passages to them."""
    moving = line.scan.view.unit(place) or line.scan.view.contact(place)
    words = ("around", "round", "off") if moving else ("around", "round")
    for at in range(start + 1, end - 1):
        after = line.scan.skip(at + 1, *line.grammar.articles)
        if line.texts[at] in words and (after > at + 1 or not line.is_known(after)):
            return not figures.leads_at(line, after)
        if line.texts[at] in words and line.texts[after] == "t":
            return True
    return False


def is_a_preposition(line: Line, at: int, end: int) -> bool:
    """ "Go after" is a chase, and in "Malta after Tunis" it is Tunis that comes first."""
    if line.ends(at, "MOVE"):
        return True
    parted = line.scan.text(at - 1) in ("", ",", "and") or line.parts(at)
    following = line.scan.text(end)
    return end == at + 1 and (following.endswith("ing") or not (parted or following == ","))


def describes_a_foe(line: Line, at: int) -> bool:
    """ "The ship doing 15 knots", or "the boat turning left"."""
    verb = at if line.texts[at].endswith("ing") else at - 1
    return line.texts[verb].endswith("ing") and line.ends(verb, "=kind")


def is_no_filler(line: Line, at: int) -> bool:
    """ "She's on the surface" tells, "stay with her" has an object, and "instead of" denies."""
    word, scan = line.texts[at], line.scan
    if word in ("shes", "its"):
        phrased = any(end > at + 1 for end, _ in line.hits[at].get("~polite", ()))
        return not phrased and scan.typed(at, at + 1).lower() != "its"
    if word == "with" and scan.text(at + 1) in _PRONOUNS:
        return scan.text(at + 2) in ("", ",", "and", "then")
    if scan.texts[at : at + 3] == ["both", "of", "you"]:
        # After one name, it leaves the other unsaid.
        return at > 0 and "and" not in line.texts[:at]
    if word in ("start", "starts"):
        # The whole of a clause: "the Seahawk starts and turns its radar on".
        return scan.text(at + 1) in ("and", ",")
    return word == "instead" and scan.text(at + 1) == "of"


def _is_a_track(line: Line, at: int) -> bool:
    """ "Track 1" is no course."""
    number = line.texts[at]
    return line.scan.text(at - 1) == "track" and bool(line.scan.view.contact(f"T{number}"))


RULED_OUT: dict[str, Callable[[Line, int], bool]] = {
    "course": _is_a_track,
    "pace": _is_no_pace,
    "height": _is_no_height,
    "level": is_an_adjective,
    "kind": lambda line, at: line.before(at) in _SENDING or line.scan.text(at - 1) in _OWN,
    "spot": _is_no_spot,
    "landmark": _is_an_origin,
    "who": _is_an_origin,
}
"""For a kind of slot, the test that it cannot begin at a token."""
