"""Tells questions and prohibitions from orders."""

import re
from itertools import pairwise

from game.core.orders.tokens import tokenise

FORBIDDING = (
    "That says what not to do, so nothing was ordered. Say what to do instead, or withdraw an"
    " order with “cancel” and its number."
)
_ASKING = ("what", "whats", "why", "how", "where", "wheres", "who", "which", "is", "are", "does")
_MAY_ASK = ("can", "could", "should", "shall", "may", "will", "would", "must")
_REQUESTS = ("can", "could")
_NEGATIONS = ("not", "no", "dont", "never", "cant", "cannot", "wont", "mustnt", "shouldnt", "nvm")
_HEDGES = (
    *("maybe", "perhaps", "might", "think", "thinking", "thought", "wish", "said", "says", "or"),
    *("was", "were", "had", "unless", "except", "without", "belay", "disregard", "cancel"),
    *("negative", "went", "last", "relative", "lol", "ignore", "but", "less", "more", "soon"),
    *(
        "pretend",
        "feign",
        "fake",
        "simulate",
        "halfway",
        "almost",
        "nearly",
        "twice",
        "respectively",
    ),
    *("dawn", "dusk", "morning", "evening", "night", "tonight", "tomorrow", "yesterday", "sunset"),
)


def unasked(line: str) -> str | None:
    """None unless the line is a question. Then the order that it may stand for, or nothing."""
    words = [token.text for token in tokenise(line)]
    if words[0] in _REQUESTS and ":" not in words:
        # "Could Ajax turn west please" is polite. Without the "please" it may be a real question.
        if "please" in words and "?" not in line.rstrip("? "):
            return None
        if "?" in line or words[1:2] != ["you"]:
            rest = line[tokenise(line)[0].end :].rstrip("? ")
            return "" if "?" in rest else rest.strip()
    asks = words[0] in _MAY_ASK and words[1:2] != ["you"]
    asks = asks or words[:2] == ["do", "you"]
    # A unit may be called May, or Will.
    if (asks or words[0] in _ASKING) and ":" not in words:
        return ""
    if any(one in (*_MAY_ASK, "do") and two in ("i", "we") for one, two in pairwise(words)):
        return ""
    if re.search("[?¿]", line):
        return "" if re.search(r"\?[^?]*\w", line) else re.sub("[?¿]", "", line)
    return None


def hedges(line: str) -> bool:
    """It muses or reports, so not even a hint is offered."""
    words = [token.text for token in tokenise(line)]
    denies = re.search(r"n['’]t\b", line)
    return bool(denies) or any(
        word in _HEDGES or (word.endswith("ed") and word != "speed") for word in words
    )


def forbids(line: str) -> bool:
    return any(token.text in _NEGATIONS for token in tokenise(line))
