"""A rule's table, laid out so that no line wraps in a phone's code block."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from textwrap import wrap

from game.core.lookup.tables import RuleTable
from renders.markup import bold, literal, one_line

PHONE_WIDTH = 34
_MOST_PANELS = 3
_ROWS_IN_A_BLOCK = 20

Rows = list[list[str]]


def write_table(table: RuleTable, width: int = PHONE_WIDTH) -> list[str]:
    """Blocks of Markdown, each small enough for a message."""
    safe = replace(table, columns=_safe(table.columns), rows=[_safe(row) for row in table.rows])
    first, *rest = _grids(safe, width) or _bullets(table) or [""]
    source = f"\n-# {say_source(table.source)}" if table.source else ""
    return [f"{bold(table.title)}{source}\n{first}", *rest]


def say_source(source: str) -> str:
    if source.startswith("house"):
        return literal(f"House values{source.removeprefix('house')}")
    return literal(source[:1].upper() + source[1:])


def _grids(table: RuleTable, width: int) -> list[str]:
    """One grid; or each row under its label; or a few grids that repeat the first column."""
    if not table.columns or any(len(row) != len(table.columns) for row in table.rows):
        return []
    widths = [
        max([1, *map(len, heading.split()), *(len(row[place]) for row in table.rows)])
        for place, heading in enumerate(table.columns)
    ]
    panels = _panels(widths, width)
    if len(panels) != 1 and widths[0] > width // 2 and _span([0, *widths[1:]]) <= width:
        head = _heading(["", *table.columns[1:]], [0, *widths[1:]])
        return [_block([*head, *_stacked(rows, widths, width)]) for rows in _batches(table.rows)]
    blocks = []
    for panel in panels if len(panels) <= _MOST_PANELS else []:
        sizes = [widths[place] for place in panel]
        headings = [table.columns[place] for place in panel]
        for column, heading in enumerate(headings):  # spare room unwraps headings
            if _span(sizes) + len(heading) - sizes[column] <= width:
                sizes[column] = max(sizes[column], len(heading))
        for rows in _batches(table.rows):
            lines = [_line([row[place] for place in panel], sizes) for row in rows]
            blocks.append(_block([*_heading(headings, sizes), *lines]))
    return blocks


def _panels(widths: list[int], width: int) -> list[list[int]]:
    panels = [[0]]
    for place in range(1, len(widths)):
        if _span([widths[0], widths[place]]) > width:
            return []
        if _span([widths[column] for column in (*panels[-1], place)]) > width:
            panels.append([0])
        panels[-1].append(place)
    return panels if widths[0] <= width else []


def _span(widths: list[int]) -> int:
    return sum(widths) + len(widths) - 1


def _heading(names: list[str], widths: list[int]) -> list[str]:
    wrapped = [wrap(name, max(1, size))[::-1] for name, size in zip(names, widths, strict=True)]
    lines = [_line(list(cells), widths) for cells in zip_longest(*wrapped, fillvalue="")]
    return [*lines[::-1], " ".join("-" * size for size in widths)]


def _line(cells: list[str], widths: list[int]) -> str:
    rest = (cell.rjust(size) for cell, size in zip(cells[1:], widths[1:], strict=True))
    return " ".join([cells[0].ljust(widths[0]), *rest]).rstrip()


def _stacked(rows: Rows, widths: list[int], width: int) -> Iterator[str]:
    for label, *cells in rows:
        yield from wrap(label, width)
        yield _line(["", *cells], [0, *widths[1:]])


def _bullets(table: RuleTable) -> list[str]:
    """Ordinary text, which wraps."""
    lines = []
    for label, *cells in table.rows:
        named = zip_longest(table.columns[1 : len(cells) + 1], cells, fillvalue="")
        values = "; ".join(f"{heading} {cell}".strip() for heading, cell in named if cell)
        lines.append(f"- {bold(label)}: {literal(values)}")
    return ["\n".join(lines)] if lines else []


def _block(lines: list[str]) -> str:
    """Unlike `markup.code_block`, this keeps the padding. Cells have been made safe."""
    return "\n".join(["```", *lines, "```"])


def _safe(cells: list[str]) -> list[str]:
    return [one_line(cell).replace("`", "'").replace("@", "@\u200b") for cell in cells]


def _batches(rows: Rows) -> list[Rows]:
    return [rows[at : at + _ROWS_IN_A_BLOCK] for at in range(0, len(rows), _ROWS_IN_A_BLOCK)]
