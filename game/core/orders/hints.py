"""What to offer for a line that was not taken: it would be accepted, and destroys nothing."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from game.core.common.text import listing, shorten, squash
from game.core.errors import Refusal
from game.core.orders import moods
from game.core.orders.doubts import MOST_READINGS, Doubt, Misread, is_unclear
from game.core.orders.scan import Scan
from game.core.orders.speech.interpreter import Interpreter

_WORDS_PASSED_OVER = 2
_CONDITIONS = (
    "An order can wait for a contact, a range, an attack, damage, low fuel, a weapon running out"
    " or a time."
)
_HELP = " Send “help” for the orders."

Trial = Callable[[str], tuple[str, set[str]] | None]
"""A reading in full and its verbs, if it would be accepted now."""


@dataclass(frozen=True)
class Advice:
    reason: str
    readings: list[str] = field(default_factory=list)
    is_about_speech: bool = False
    """An example of the order language would be beside the point."""


@dataclass(frozen=True)
class Hints:
    interpreter: Interpreter
    destructive: Collection[str]
    trial: Trial

    def advice(self, line: str, error: Refusal) -> Advice:
        reason = str(error)
        if isinstance(error, Doubt):
            return Advice(reason, self._workable(error.readings, only_harmless="?" in line))
        if not (isinstance(error, Misread) and error.scan and is_unclear(error)):
            return Advice(reason)
        near, mended = self._respelt(error.scan)
        if near and (readings := self._workable([mended])):
            return Advice(f"{reason} Did you mean {near}?", readings)
        if found := self._in_spite_of_unknown_words(error.scan):
            return found
        if near and (near[0].isupper() or not self.interpreter.dialect.orders):
            return Advice(f"{reason} Did you mean {near}?")
        return self._in_the_way(line, error.scan) or Advice(
            reason + _HELP * reason.endswith("nor an order.")
        )

    def _in_the_way(self, line: str, scan: Scan) -> Advice | None:
        """For speech with no strange word in it: which part was not followed."""
        everyday = bool(self.interpreter.grammar.plain_forms(scan.text(max(0, scan.miss.at))))
        everyday = everyday or scan.text(scan.miss.at - 1) == "the"
        formal = _has_begun(scan) and ":" in scan.line and not everyday
        reworded = squash(scan.line) not in squash(line) and squash(line) not in squash(scan.line)
        if formal or reworded or not self.interpreter.dialect.orders:
            return None
        # Speech may know a name that the order language does not, such as a ship's in a force.
        spoken = everyday or (scan.miss.at < 1 and self.interpreter.is_addressed(scan.view, line))
        if strange := self.interpreter.unknown_words(scan.view, scan.line):
            return Advice(_unknown(scan.line, strange), is_about_speech=True) if spoken else None
        followed, rest = self.interpreter.followed(scan.view, scan.line)
        if followed and rest.lower().startswith(("if ", "when ", "once ", "unless ", "only if ")):
            reason = f"I cannot test “{shorten(rest.partition(',')[0], 60)}”. {_CONDITIONS}"
            return Advice(reason, is_about_speech=True)
        if followed and rest and (spoken or ":" not in line or not _has_begun(scan)):
            reason = f"I can follow “{shorten(followed, 60)}”, but not “{shorten(rest, 60)}”."
            return Advice(f"{reason} Say that part another way.", is_about_speech=True)
        if _has_begun(scan) and everyday and scan.size > scan.miss.at + 1:
            return Advice(
                f"I cannot follow “{shorten(rest or line, 60)}”. Say it another way.",
                is_about_speech=True,
            )
        if _has_begun(scan) or not (spoken or scan.miss.at > 0):
            return None
        return Advice(
            f"I know those words, but find no order in them.{_HELP}", is_about_speech=True
        )

    def _respelt(self, scan: Scan) -> tuple[str, str]:
        """The word that was nearly typed, and the line with it put right."""
        if not (found := scan.misspelt()):
            return "", ""
        start, end, near = found
        # A real word is no slip of the finger: "turn" is not a misspelt "return".
        word, numbered = scan.text(start), scan.typed(start, end)[-1].isdigit()
        real = self.interpreter.grammar.plain_forms(word) and not numbered
        # “UTC+2 speed” is no misspelling of “speed”.
        drops_a_word = end > start + 1 and scan.text(end - 1) == near.lower()
        if real or drops_a_word or len(word) < 3 or near in self.destructive:
            return "", ""
        before, after = scan.line[: scan.tokens[start].start], scan.line[scan.tokens[end - 1].end :]
        return near, before + near + after

    def _in_spite_of_unknown_words(self, scan: Scan) -> Advice | None:
        """Names them, and offers what the line would mean with them respelt or left out."""
        line = scan.line
        if not (strange := self.interpreter.unknown_words(scan.view, line)):
            return None
        reason = _unknown(line, strange)
        if len(strange) > _WORDS_PASSED_OVER or moods.hedges(line):
            return Advice(reason + _HELP)
        for respell in (True, False) if all(near for _, _, near in strange) else (False,):
            mended = line
            for start, end, near in reversed(strange):
                mended = mended[:start] + near * respell + mended[end:]
            if readings := self._workable([" ".join(mended.split())]):
                return Advice(f"{reason} Did you mean this?", readings)
        return None

    def _workable(self, readings: Iterable[str], only_harmless: bool = True) -> list[str]:
        found = []
        for text, verbs in filter(None, map(self.trial, readings)):
            if not (only_harmless and not verbs.isdisjoint(self.destructive)):
                found.append(text)
            if len(found) == MOST_READINGS:
                break
        return found


def _unknown(line: str, strange: list[tuple[int, int, str]]) -> str:
    words = [f"“{shorten(line[start:end], 20)}”" for start, end, _ in strange[:3]]
    return f"I do not know {listing([*dict.fromkeys(words)], 'or')} here."


def _has_begun(scan: Scan) -> bool:
    """A verb of the order language was found. "Take" opens a posture only by the way."""
    return bool(scan.miss.verb and scan.miss.verb.name != "posture")


def is_forbidden_shot(failure: Refusal | None) -> bool:
    """An order to fire was understood, and the rules do not allow it."""
    if not isinstance(failure, Misread) or failure.scan:
        return False
    return bool(failure.verb and failure.verb.name == "fire")
