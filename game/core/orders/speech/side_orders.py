"""Speech that is for the whole side, and for no unit: sleeping, private marks and cancelling."""

import re
from collections.abc import Callable, Sequence

from game.core.orders.speech.items import Parse, Role
from game.core.view import View

_SLEEP = (
    r"(?:(?:i'?ll|i will|i'?m going to|we'?ll|let'?s) )?"
    r"(?:(?:go(?:ing)? to )?sleep|skip(?: ahead| forward)?|fast[- ]forward|wake (?:me|us)(?: up)?)"
)
_ANYTHING = (
    r"(?:if|when|until|till) (?:any|some)thing(?: new| interesting)?"
    r" (?:happens|changes|(?:turns|comes|shows) up)"
)
_HERE = r"(?:here|(?:this|our|my)(?: present| current)? (?:spot|place|point|position))"
_POLITE = re.compile(r"^(?:(?:please|ok|okay|just),? )+|,? please$|[ .!]+$", re.IGNORECASE)
_PLAIN_SLEEP = re.compile(rf"{_SLEEP}(?: {_ANYTHING})?", re.IGNORECASE)
_SLEEP_TO_A_CUE = re.compile(rf"(?P<verb>{_SLEEP}) (?P<cue>.+)", re.IGNORECASE)
_MARK_HERE = re.compile(rf"(?:call|name|mark) {_HERE}(?: as)? (?P<name>\w+)", re.IGNORECASE)
_UNMARK = re.compile(
    r"(?:forget|delete|remove|erase|clear) (?:the |my )?(?:mark|point|waypoint) (?P<name>.+)",
    re.IGNORECASE,
)
_CANCEL_ALL = re.compile(
    r"(?:cancel|scrap|clear|belay|delete|withdraw|forget)"
    r" (?:everything|every order|all(?: of)?(?: my| our| the)?(?: standing)? orders)",
    re.IGNORECASE,
)
_WAKING = {"when": "until", "until": "until", "in": "for"}
_SLEEPING = {"until": "until", "for": "for"}
_ANY_ORDER = "zigzag"
"""It takes any cue and no words of its own, so that a cue can be parsed after it."""


def side_orders(view: View, text: str, parses: Callable[[str], Sequence[Parse]]) -> list[str]:
    """In the order language. Empty unless the whole line is one of these."""
    text = _POLITE.sub("", text.replace("’", "'"))
    if _CANCEL_ALL.fullmatch(text):
        return ["cancel all"]
    if said := _UNMARK.fullmatch(text):
        return [f"unmark {said['name']}"]
    if said := _MARK_HERE.fullmatch(text):
        under_way = [unit for unit in view.commandable if unit.point and not unit.parent]
        return [f"mark {said['name']} at {unit.name}" for unit in under_way] * (len(under_way) == 1)
    if _PLAIN_SLEEP.fullmatch(text):
        # A bare "wake me" asks to be woken now.
        return ["sleep"] * (not re.fullmatch(r"wake \w+(?: up)?|skip", text, re.IGNORECASE))
    if said := _SLEEP_TO_A_CUE.fullmatch(text):
        return _sleep_ending(said["cue"], "wake" in said["verb"].lower(), parses)
    return []


def _sleep_ending(cue: str, waking: bool, parses: Callable[[str], Sequence[Parse]]) -> list[str]:
    """ "Wake me at 0600" gives the end of a sleep, where "sleep at 0600" would give its start."""
    endings = _WAKING if waking else _SLEEPING
    wordings = [re.sub(r"(?i)^at\b", "until", cue)] if waking else [cue, f"for {cue}"]
    for words in wordings:
        for parse in parses(f"{_ANY_ORDER} {words}")[:1]:
            joint = parse.items[-1]
            word, _, rest = joint.name.partition(" ")
            is_sure = not (joint.doubt or joint.who or parse.passed)
            if len(parse.items) == 2 and joint.role == Role.JOINT and word in endings and is_sure:
                return [f"sleep {endings[word]} {rest}"]
    return []
