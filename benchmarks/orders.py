"""Scores the order reader on lines as players type them, and times it.

    python -m benchmarks.orders [FILE.tsv] [-v]

A row gives a line and the same order in the order language. The line is read as meant if both
have the same read-back, or leave the side's units alike after two turns. An order after `!` must
not result. `+battle` after a scenario means its saved game in `positions/`, and not its start.
`-v` lists the lines that were refused or questioned too.
"""

import csv
import re
import sys
import time
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import mean, median

from benchmarks._positions import IN_BATTLE, position
from game.core.match import TurnInputs
from game.core.orders.sheet import Sheet
from game.core.view import View

SAMPLE = Path(__file__).with_suffix(".tsv")


@cache
def view_of(scenario: str, side: str) -> View:
    match, state = position(scenario)
    return match.view(state, side)


def read(row: dict[str, str], text: str) -> Sheet:
    """`{course-20}` is the named unit's present course less 20."""
    match, _ = position(row["scenario"])
    view, lines = view_of(row["scenario"], row["side"]), []
    for line in text.removeprefix("!").split(" | "):
        unit = view.unit(line.partition(":")[0])
        if turn := re.search(r"\{course([-+]\d+)\}", line):
            assert unit and unit.course_deg is not None
            line = line.replace(turn[0], f"{round(unit.course_deg + int(turn[1])) % 360:03}")
        lines.append(line)
    return match.read_orders(view, "\n".join(lines))


def outcome(row: dict[str, str], sheet: Sheet) -> list[object]:
    match, state = position(row["scenario"])
    for orders in (sheet.orders, []):
        if not state.over:
            state = match.resolve(state, TurnInputs(orders={row["side"]: orders})).state
    return [unit.model_dump(exclude={"shapes"}) for unit in match.view(state, row["side"]).units]


def verdict(row: dict[str, str]) -> str:
    meant, got = read(row, row["canonical"]), read(row, row["line"])
    wanted, taken = ({(one.unit, one.text) for one in sheet.orders} for sheet in (meant, got))
    if meant.refused:
        return "no longer a legal order"
    if row["canonical"].startswith("!"):
        return "TRAP SPRUNG" if wanted & taken else "trap held"
    if got.refused:
        return "questioned" if got.questions else "refused"
    return "as meant" if wanted == taken or outcome(row, got) == outcome(row, meant) else "MISREAD"


def reading_ms(row: dict[str, str], column: str) -> float:
    begun = time.process_time()
    read(row, row[column].split(" | ")[0])
    return 1000 * (time.process_time() - begun)


def rows_of(path: Path) -> list[dict[str, str]]:
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def main(arguments: list[str]) -> None:
    path = next((Path(one) for one in arguments if one != "-v"), SAMPLE)
    rows = rows_of(path)
    counts: dict[str, Counter[str]] = {}
    for row in rows:
        found = verdict(row)
        when = "in battle" if row["scenario"].endswith(IN_BATTLE) else "at the start"
        for key in (row["scenario"].partition("/")[0], "all"):
            counts.setdefault(f"{when}, {key}", Counter())[found] += 1
        if found.isupper() or ("-v" in arguments and found not in ("as meant", "trap held")):
            print(f"{found}: {row['scenario']} “{row['line']}” ({row['canonical']})")
    for key, count in sorted(counts.items()):
        print(f"{key}: {', '.join(f'{n} {name}' for name, n in count.most_common())}")
    for column, name in (("line", "as typed"), ("canonical", "in the order language")):
        times = [reading_ms(row, column) for row in rows]
        print(f"A line {name}: median {median(times):.1f} ms, mean {mean(times):.1f} ms")


if __name__ == "__main__":
    main(sys.argv[1:])
