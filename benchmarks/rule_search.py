"""How often rule search puts the right entry in its top three, and how long a search takes.

`--misses` lists the misses of the tuning half. Those of the held-out half are never shown.
"""

import sys
from statistics import median, quantiles
from time import process_time

from game.core import registry
from game.core.lookup.search import find_rules, suggest_rules
from tests.reference.asked import questions

SCOPES = {
    "ruleset given": lambda question: {"only": question.ruleset},
    "in a game": lambda question: {"prefer": question.ruleset},
    "no game": lambda question: {},
}


def accuracy() -> None:
    for half in ("tuning", "held-out"):
        asked = questions(half)
        for name, scope in SCOPES.items():
            three, first = (sum(q.is_answered(top, **scope(q)) for q in asked) for top in (3, 1))
            print(
                f"{half}, {name}: top three {three}/{len(asked)} = {three / len(asked):.1%}, "
                f"first {first / len(asked):.1%}"
            )


def speed() -> None:
    for search in (find_rules, suggest_rules):
        times_ms = []
        for question in questions():
            start = process_time()
            search(question.text)
            times_ms.append((process_time() - start) * 1000)
        print(
            f"{search.__name__}, every ruleset: median {median(times_ms):.1f} ms of CPU, 99th "
            f"percentile {quantiles(times_ms, n=100)[-1]:.1f}, slowest {max(times_ms):.1f}"
        )


def misses() -> None:
    for question in questions("tuning"):
        if not question.is_answered(prefer=question.ruleset):
            hits = find_rules(question.text, prefer=question.ruleset)[:3]
            found = ", ".join(f"{hit.ruleset} {hit.entry.section}" for hit in hits)
            print(f"{question.ruleset}: {question.text} {question.sections}: {found}")


if __name__ == "__main__":
    entries = sum(len(registry.rule_entries(one)) for one in registry.rulesets())
    began = process_time()
    find_rules("sonar")
    print(f"{entries} entries indexed in {(process_time() - began) * 1000:.0f} ms of CPU")
    if "--misses" in sys.argv:
        misses()
    else:
        accuracy()
        speed()
