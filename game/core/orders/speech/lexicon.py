"""The known words and phrases of `words.toml`, as a tree that grows only where lines lead."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

Entry = tuple[str, str, str]
"""What is left of a phrase, the word list that holds it, and its value."""

_SHIP_TYPES = ("dd", "bb", "ca", "cl", "cv", "ff", "cg")


class Node:
    """The phrases that begin with the same words."""

    __slots__ = ("_branches", "_onward", "ends")

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.ends: dict[str, str] = {}
        """The lists that hold the phrase which ends here, each with its value."""
        self._onward: dict[str, list[Entry]] = {}
        self._branches: dict[str, Node] = {}
        for phrase, name, value in entries:
            if not phrase:
                self.ends[name] = value
                continue
            choices, _, rest = phrase.partition(" ")
            entry = rest, name, value
            for word in choices.split("/"):
                self._onward.setdefault(word, []).append(entry)

    def after(self, word: str) -> "Node | None":
        if word not in self._onward:
            return None
        if word not in self._branches:
            self._branches[word] = Node(self._onward[word])
        return self._branches[word]


class Lexicon:
    def __init__(self, lists: Iterable[Entry], common: "Lexicon | None" = None) -> None:
        """Each list is its phrases with commas between them, its name and its value."""
        entries, words = list[Entry](), set[str]()
        for phrases, name, value in lists:
            entries += [(phrase.strip(), name, value) for phrase in phrases.split(",")]
            words.update(re.findall(r"[^\s,/]+", phrases))
        self.roots: tuple[Node, ...] = (*(common.roots if common else ()), Node(entries))
        self._words: tuple[set[str], ...] = (*(common._words if common else ()), words)
        self.plain_forms = lru_cache(maxsize=2048)(self._plain_forms)
        self.beginning_with = lru_cache(maxsize=32)(self._beginning_with)

    def _plain_forms(self, word: str) -> tuple[str, ...]:
        """The known words of which this is a form."""
        stems = {word, *(word[:-n] for n in range(1, 5)), f"{word[:-3]}e", f"{word[:-3]}y"}
        known = (stem for stem in sorted(stems) if any(stem in words for words in self._words))
        return tuple(stem for stem in known if word in _inflections(stem))

    def _beginning_with(self, letter: str) -> list[str]:
        return sorted({word for words in self._words for word in words if word[0] == letter})


def _inflections(word: str) -> Iterator[str]:
    yield word
    if len(word) > 2 and word.isalpha():
        yield from (f"{word}s", f"{word}ing", f"{word}{word[-1]}ing")
    if word.endswith(("o", "s", "x", "ch", "sh")) and len(word) > 1:
        yield f"{word}es"
    if word.endswith("e") and len(word) > 2:
        yield f"{word[:-1]}ing"
    if word.endswith("y") and len(word) > 2:
        yield f"{word[:-1]}ies"
    if word in ("go", "do"):
        yield f"{word}ing"
    if word in _SHIP_TYPES:
        yield f"{word}s"
