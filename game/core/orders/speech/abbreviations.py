"""Matches typed words to a name word by word, each in full or cut short."""

import re
from functools import lru_cache

from game.core.orders.speech.figures import is_measure
from game.core.orders.speech.line import Line
from game.core.orders.tokens import tokenise

SHORTEST_PREFIX = 3
_TAKEN_LETTERS = "tnsewcdpax"
"""With a number after it, each is a track, a direction or shorthand."""


@lru_cache(maxsize=1024)
def name_words(name: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokenise(name))


@lru_cache(maxsize=1024)
def first_letters(name: str) -> str:
    return "".join(word[0] for word in name_words(name))


def abbreviation_end(line: Line, at: int, words: tuple[str, ...]) -> int:
    """Past the tokens that stand for this name, or `at` if none do. Words may be left out."""
    if len(words) == 3 and line.scan.text(at + 1) == words[2] and not line.is_known(at):
        # `CruDiv 9`.
        typed = line.texts[at]
        cuts = range(2, len(typed) - 1)
        if any(words[0].startswith(typed[:n]) and words[1].startswith(typed[n:]) for n in cuts):
            return at + 2
    end, matched = at, []
    for word in words:
        if end < len(line) and _stands_for(line, end, word):
            matched.append(word)
            end += 1
    if not matched or matched[0].isdecimal():
        return at
    typed, numbered = line.texts[at], matched[-1].isdecimal()
    if words[-1].isdecimal() and not numbered:
        return at
    if len(typed) == 1:
        capital = line.scan.typed(at, at + 1).isupper() and typed not in _TAKEN_LETTERS
        whole = typed == matched[0] or (numbered and not line.gap(at + 1))
        return end if capital and whole else at
    if len(matched) > 1:
        return end
    return end if len(typed) > 2 and typed != matched[0] and is_skeleton(typed, matched[0]) else at


def _stands_for(line: Line, at: int, word: str) -> bool:
    typed = line.texts[at]
    if typed.removesuffix("s") == word.removesuffix("s"):
        return True
    if any(kind == word.removesuffix("s") for _, kind in line.hits[at].get("=kind", ())):
        return True
    if (typed, word) == ("guns", "battery"):
        return True
    if typed[0] != word[0] or typed.isdecimal():
        return False
    if len(typed) == 1:
        return line.scan.kind(at + 1) == "number"
    if line.is_known(at):
        # `Torp Kates`.
        clipped = len(typed) > 3 and word.startswith(typed) and "=arm" in line.hits[at]
        return clipped or ("COMPANY" in line.hits[at] and is_skeleton(typed, word))
    return not is_measure(line.scan, at) and (word.startswith(typed) or is_skeleton(typed, word))


def is_skeleton(typed: str, word: str) -> bool:
    """Its consonants, or some of them, in order. No English word is one."""
    letters = iter(word)
    return not set(typed[1:].removesuffix("y")) & set("aeiouy") and all(
        letter in letters for letter in typed
    )


@lru_cache(maxsize=1024)
def initials(name: str) -> str:
    return "".join(re.findall(r"\b[A-Z]", name))


def is_a_word(line: Line, at: int) -> bool:
    """ "West" is not short for the Western Approach."""
    return line.is_known(at) or is_measure(line.scan, at)
