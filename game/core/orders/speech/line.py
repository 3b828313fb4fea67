"""A line of speech: its tokens, and which known phrases begin at each."""

from dataclasses import dataclass, field

from game.core.orders.scan import Scan
from game.core.orders.speech.grammar import COMMA, Grammar
from game.core.orders.speech.leads import FOE
from game.core.orders.speech.lexicon import Node

_SOUGHT = ("warship", "battleship", "cruiser", "destroyer", "merchant", "transport", "tanker")
_DESCRIBING = frozenset(("=kind", "ENEMY", "UNIT", "NEAREST", "LARGEST"))
_ANYTHING = ("ANY", "FOES", "SOMETHING")
_NOUNS_IN_ING = ("shipping", "anything", "everything", "flying", "landing")
_BESIDE = ("next", "beside", "alongside", "by", "close", "near")


@dataclass(slots=True)
class Who:
    units: tuple[str, ...]
    group: bool = False
    """An order need not apply to every member."""
    everyone: bool = False
    any_one: bool = False
    """As in "launch a Harrier": the first that can obey."""
    note: str = ""
    ship: str = field(default="", compare=False)
    """The ship by which a force was named."""


@dataclass(slots=True)
class Span:
    """One way to read the tokens up to `end`. A lower cost is a better reading."""

    end: int
    value: str | Who = ""
    cost: float = 0.0
    doubt: str = ""
    """Why this reading needs the player's word before it is acted on."""


@dataclass
class Line:
    scan: Scan
    grammar: Grammar
    hits: list[dict[str, list[tuple[int, str]]]] = field(init=False)
    """For each token, the word lists with a phrase that begins there: its end and its value."""

    def __post_init__(self) -> None:
        self.texts = self.scan.texts
        self.size = len(self.texts)
        self._forms = list(map(self.grammar.plain_forms, self.texts))
        self.hits = [{} for _ in range(len(self.texts) + 1)]
        for start, word in enumerate(self.texts):
            for root in self.grammar.lexicon.roots if self._forms[start] else ():
                self._walk(start, start, root)
            if word == "," and not self.splits_a_number(start):
                self.hits[start][COMMA] = [(start + 1, "")]
            if word == "first" and self.scan.text(start - 1) == "the":
                # "The first tanker" is not "tankers first".
                self.hits[start].pop("first", None)
                self.hits[start].pop("FIRST", None)
            if "=kind" in self.hits[start] and word.endswith("ing") and word not in _NOUNS_IN_ING:
                # "Escorting" is no escort, nor "facing" a FAC.
                self.hits[start].pop("=kind", None)
            if word == "next" and self.scan.text(start + 1) == "to":
                self.hits[start].pop("THEN", None)
            if word == "w" and self.gap(start + 1).startswith("/ "):
                self.hits[start] = {name: [(start + 1, "")] for name in ("~link", "with")}
        for start in reversed(range(len(self.texts))):
            if not _DESCRIBING.isdisjoint(self.hits[start]):
                self._describe_foes(start)

    def __len__(self) -> int:
        return self.size

    def is_known(self, at: int) -> bool:
        return bool(self._forms[at]) or self.texts[at] == ","

    def before(self, at: int) -> str:
        """The word before this one, not counting articles."""
        start = self.back_over_articles(at)
        return self.texts[start - 1] if start else ""

    def back_over_articles(self, at: int) -> int:
        while at > 0 and self.texts[at - 1] in self.grammar.articles:
            at -= 1
        return at

    def ends(self, end: int, name: str) -> bool:
        """A phrase of this word list stops just short of that token."""
        for hits in self.hits[:end]:
            if name in hits and any(stop == end for stop, _ in hits[name]):
                return True
        return False

    def parts(self, at: int) -> bool:
        """A full stop or a dash comes before this token."""
        gap = self.gap(at)
        return gap != " " and (any(mark in gap for mark in ".!—") or " - " in gap or " – " in gap)

    def gap(self, at: int) -> str:
        return self.scan.gap(at)

    def splits_a_number(self, at: int) -> bool:
        """The comma of `1,200` or `12,5` parts nothing."""
        if self.texts[at] != ",":
            return False
        digits = at > 0 and self.scan.kind(at - 1) == self.scan.kind(at + 1) == "number"
        return digits and not (self.gap(at) or self.gap(at + 1))

    def _describe_foes(self, at: int) -> None:
        """ "Any heavy British ship" is a kind of enemy, and "their fleet" is any enemy."""
        hits = self.hits[at]
        if kinds := hits.get("=kind"):
            # "The carriers of the enemy".
            owners = [self.hits[end].get("THEIRS", ()) for end, _ in kinds]
            theirs = [(end, k) for (_, k), of in zip(kinds, owners, strict=True) for end, _ in of]
            kinds = hits[FOE] = [*kinds, *theirs]
            hits.setdefault("FOES", []).extend(hit for hit in kinds if hit[1] in _SOUGHT)
        for end, kind in (*hits.get(FOE, ()), *hits.get("UNIT", ())):
            # "The ship that is nearest".
            start = self.scan.skip(end, "that", "which", "who", "is", "the")
            for name in ("NEAREST", "LARGEST") if kind in ("", "ship", "warship") else ():
                if (
                    self.texts[start:][:1] not in (["closer"], ["nearer"])
                    and name in self.hits[start]
                ):
                    hits.setdefault(name, []).extend(self.hits[start][name])
        for end, _ in hits.get("ENEMY", ()):
            for name in (FOE, "FOES", "SUBS", "NEAREST", "LARGEST"):
                if found := self.hits[end].get(name):
                    hits.setdefault(name, []).extend(found)
            for stop, _ in (*self.hits[end].get("UNIT", ()), *self.hits[end].get("ANY", ())):
                # "Surface targets" leaves out aircraft, and "the other one" nearly everything.
                one = self.scan.text(at - 1) == "the" and self.texts[at] == "other"
                some = one or self.texts[at] == "surface" or self.texts[end] == "one"
                for name in ("FOES",) if some else _ANYTHING:
                    hits.setdefault(name, []).append((stop, ""))
        for name in ("NEAREST", "LARGEST"):
            for end, _ in list(hits.get(name, ())):
                after = self.hits[end]
                ships = [hit for hit in after.get(FOE, ()) if hit[1] in ("ship", "warship")]
                hits[name] += [*ships, *after.get("UNIT", ()), *after.get("ANY", ())]

    def _walk(self, start: int, at: int, node: Node) -> None:
        if at >= self.size:
            return
        for form in self._forms[at]:
            if branch := node.after(form):
                hits = self.hits[start]
                for name, value in branch.ends.items():
                    if name not in hits:
                        hits[name] = [(at + 1, value)]
                    elif (at + 1, value) not in hits[name]:
                        hits[name].append((at + 1, value))
                self._walk(start, at + 1, branch)
        if at > start and (
            self.texts[at] in self.grammar.inner
            or (self.texts[at] == "right" and self.scan.text(at + 1) in _BESIDE)
        ):
            self._walk(start, at + 1, node)
