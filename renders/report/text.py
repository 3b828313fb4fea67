"""From an outline to Markdown, whole or cut to a size."""

from bisect import bisect_right
from collections.abc import Callable
from math import inf

from game.core.common.text import shorten
from renders.markup import bold, code_block, join_sections, literal, paragraphs, section
from renders.report.model import Item, Outline, Part, Section

_LONGEST_CUT_LINE = 320
_DETAIL_RANK = 12
"""How much less an item's details matter than the item."""
_BULLETED = (Part.DECISIONS, Part.CONTACTS, Part.FORCE, Part.SITUATION)


def word_count(text: str) -> int:
    return len(text.split())


def fitted(outline: Outline, size: Callable[[str], int], limit: int) -> str:
    """The most pressing items that fit, with a count of the rest under each heading."""
    items = [item for one in outline.sections for item in one.items]
    ranks = {item.rank + extra for item in items for extra in (0, _DETAIL_RANK)}
    cuts = sorted(ranks)
    fitting = bisect_right(cuts, limit, key=lambda cut: size(written(outline, cut)))
    return written(outline, cuts[fitting - 1] if fitting else -inf)


def written(outline: Outline, cut: float = inf) -> str:
    """With the items whose rank is `cut` or less."""
    head = f"{bold(outline.heading)}\n-# {literal(outline.subheading)}"
    return join_sections(head, *(_section(one, cut) for one in outline.sections))


def _section(shown: Section, cut: float) -> str:
    lines = [_item(item, shown.part, cut) for item in shown.items if item.rank <= cut]
    if not shown.title:
        return "\n".join(lines)
    if not lines:
        return ""
    if left_out := len(shown.items) - len(lines):
        lines.append(f"-# {left_out} more in the full report")
    return section(shown.title, lines)


def _item(item: Item, part: Part, cut: float) -> str:
    if part is Part.LESSON:
        return "\n".join(
            [paragraphs(item.text), *(code_block(m.splitlines()) for m in item.answers)]
        )
    text = item.text if cut == inf else shorten(item.text, _LONGEST_CUT_LINE)
    if item.answers and item.answers[0] not in text and item.answers[0] != "ready":
        text += f" Try “{item.answers[0].replace(chr(10), '” and “')}”."
    if item.name:
        line = bold(item.name) + " " * text.startswith(" ") + literal(text)
    else:
        line = bold(text) if item.alarm and text.strip() else literal(text)
    if item.events:
        # Not "3.", which Discord would renumber where a report skips an event.
        line = f"({item.events[0]}{'+' * (len(item.events) > 1)}) {item.time} {line}"
    elif part in _BULLETED and item.text != "None.":
        line = f"- {line}"
    details = item.details if item.rank + _DETAIL_RANK <= cut else ()
    return "\n".join([line, *(f"  {literal(detail)}" for detail in details)])
