"""Model-written questions in players' language, each with the sections that would answer it.

They were written from the entries' titles alone, before any was searched for. A question's hash
puts it in one half for good: look at the misses of the `tuning` half only.
"""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from game.core.lookup.search import find_rules


@dataclass(frozen=True)
class Question:
    ruleset: str
    text: str
    sections: tuple[str, ...]

    @property
    def half(self):
        return ("tuning", "held-out")[sha256(self.text.encode()).digest()[0] % 2]

    def is_answered(self, top=3, **scope):
        hits = find_rules(self.text, **scope)[:top]
        return any(h.ruleset == self.ruleset and h.entry.section in self.sections for h in hits)


def questions(half=None):
    found = []
    for path in sorted((Path(__file__).parent / "questions").glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            text, _, sections = line.partition(" | ")
            found.append(Question(path.stem, text, tuple(sections.split())))
    return [question for question in found if half in (None, question.half)]
