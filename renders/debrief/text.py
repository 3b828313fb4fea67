"""The debrief in words: one outline, written as a message, as Markdown and as BBCode."""

import html
import re
from collections.abc import Sequence

from game.core.debrief import Debrief, Moment
from renders.markup import bold, join_sections, literal, one_line, section

Outline = list[tuple[str, list[str]]]
"""Headings, each with its lines of plain text."""


def title_of(debrief: Debrief) -> str:
    return f"{debrief.end.title}: the debrief of {debrief.name}"


def say_moment(debrief: Debrief, moment: Moment) -> str:
    return f"{debrief.end.clock.say(moment.time_s)}, {moment.kind.lower()}: {moment.text}"


def outline(debrief: Debrief) -> Outline:
    end = debrief.end
    result = [end.outcome.summary] if end.outcome else []
    grades = end.outcome.grades if end.outcome else {}
    result += [f"{end.sides.get(side, side)}: {grade}" for side, grade in grades.items()]
    return [
        ("Result", result),
        (
            "Losses",
            [f"{side}: {'; '.join(harm) or 'none'}" for side, harm in debrief.losses.items()],
        ),
        ("Turning points", [say_moment(debrief, moment) for moment in debrief.moments]),
        ("The dice", [f"Seed: {debrief.seed}", f"Sealed at the start as {debrief.commitment}"]),
    ]


def narrative(debrief: Debrief) -> Outline:
    """Each turn's events, with who was told of each."""
    return [
        (
            f"Turn {truth.turn}, to {truth.clock.say(truth.time_s)}",
            [f"{truth.clock.say(event.time_s)} {event.text}" for event in truth.events],
        )
        for *_, truth in debrief.turns
    ]


def write_message(debrief: Debrief) -> str:
    parts = (section(head, (f"- {literal(x)}" for x in lines)) for head, lines in outline(debrief))
    return join_sections(bold(title_of(debrief)), *parts)


def write_markdown(debrief: Debrief) -> str:
    def safe(text: str) -> str:
        return literal(text).replace("&", "\\&")

    def part(level: str, head: str, lines: Sequence[str]) -> str:
        return "\n".join([f"{level} {safe(head)}", "", *(f"- {safe(line)}" for line in lines)])

    parts = [f"# {safe(title_of(debrief))}"]
    parts += [part("##", head, lines) for head, lines in outline(debrief) if lines]
    parts.append("## Turn by turn")
    parts += [part("###", head, lines) for head, lines in narrative(debrief) if lines]
    return "\n\n".join(parts) + "\n"


def write_bbcode(debrief: Debrief) -> str:
    def safe(text: str) -> str:
        # Forums agree on no escape, so brackets become look-alikes, and links and mentions split.
        text = one_line(text).translate(str.maketrans("[]<>", "［］‹›"))
        return re.sub(r"@|:(?=//)", "\\g<0>\u200b", text)

    parts = [f"[b][u]{safe(title_of(debrief))}[/u][/b]"]
    for head, lines in [*outline(debrief), *narrative(debrief)]:
        if lines:
            items = "".join(f"[*]{safe(line)}\n" for line in lines)
            parts.append(f"[b]{safe(head)}[/b]\n[list]\n{items}[/list]")
    return "\n\n".join(parts) + "\n"


def as_html(parts: Outline) -> str:
    def part(head: str, lines: list[str]) -> str:
        items = "".join(f"<li>{html.escape(line)}</li>" for line in lines)
        return f"<h2>{html.escape(head)}</h2><ul>{items}</ul>"

    return "".join(part(head, lines) for head, lines in parts if lines)
