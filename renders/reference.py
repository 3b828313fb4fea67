"""The answers to /rule, /unit, /odds, /why and /roll."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from game.core import registry
from game.core.common.text import counted
from game.core.lookup.calculating import Offered, Worked, say_limits, say_value
from game.core.lookup.entries import Parameter, Tables
from game.core.lookup.game_data import Listed
from game.core.lookup.rolling import Term, Throw
from game.core.lookup.search import Hit, contents, entry_at
from game.core.lookup.tables import tables_of
from renders.markup import bold, join_sections, literal, paragraphs, section
from renders.reference_tables import PHONE_WIDTH, say_source, write_table

if TYPE_CHECKING:
    from game.core.knowledge.events import Event, Step, Workings
    from game.core.view import View

CHOICES_SHOWN = 12
CARDS_NAMED = 6


def title_of(ruleset_id: str) -> str:
    return registry.title(ruleset_id)


def rule_name(hit: Hit, within: str | None = None) -> str:
    """Plain text. The ruleset goes without saying `within` itself."""
    book = "" if hit.ruleset == within else f" ({title_of(hit.ruleset)})"
    joint = " " if hit.entry.section[-1:].isdecimal() else ": "
    return f"{hit.entry.section}{joint}{hit.entry.title}{book}"


def write_rule(
    hit: Hit, tables: Tables, others: Sequence[Hit] = (), width: int = PHONE_WIDTH
) -> list[str]:
    """Blocks of Markdown: the rule, then its tables. `others` fitted the query too."""
    entry = hit.entry
    blocks = [f"{bold(rule_name(hit))}\n{paragraphs(entry.text)}"]
    if hit.weak:
        blocks[0] = f"No rule fits all of that. This is the nearest.\n\n{blocks[0]}"
    if entry.house:
        blocks.append(f"**House ruling:** {paragraphs(entry.house)}")
    notes = []
    related = [other for other in related_to(hit) if other not in others]
    for label, hits in (("Other matches", others), ("See also", related)):
        if names := [rule_name(other, hit.ruleset) for other in hits]:
            notes.append(f"-# {label}: {literal('; '.join(names))}")
    if names := entry.calculators:
        notes.append(f"-# Odds calculator: {literal(', '.join(names))}")
    blocks[-1] = "\n".join([blocks[-1], *notes])
    return blocks + [b for table in tables_of(entry, tables) for b in write_table(table, width)]


def related_to(hit: Hit) -> list[Hit]:
    return cited(hit.ruleset, hit.entry.see)


def cited(ruleset_id: str, sections: Sequence[str]) -> list[Hit]:
    entries = (entry_at(ruleset_id, one) for one in dict.fromkeys(sections))
    return [Hit(ruleset_id, entry) for entry in entries if entry]


def write_contents(ruleset_id: str) -> list[str]:
    lines = [
        f"- {literal(rule_name(Hit(ruleset_id, e), ruleset_id))}" for e in contents(ruleset_id)
    ]
    return [section(f"The rules of {title_of(ruleset_id)}", lines)]


def card_name(listed: Listed, within: str | None = None) -> str:
    book = "" if listed.ruleset == within else f", {title_of(listed.ruleset)}"
    return f"{listed.card.name} ({listed.card.kind}{book})"


def write_card(listed: Listed, others: Sequence[Listed] = ()) -> list[str]:
    card = listed.card
    all_house = all(line.house for line in card.lines) and card.source.startswith("house")
    lines = [
        f"- {literal(line.label)}: {literal(line.value)}" + " †" * (line.house and not all_house)
        for line in card.lines
    ]
    notes = [f"-# {say_source(card.source)}"]
    if not all_house and any(line.house for line in card.lines):
        notes.append("-# † A house value. The rest are from the book.")
    notes += [f"-# {literal(note)}" for note in card.notes]
    if names := [card_name(other, listed.ruleset) for other in others[:CARDS_NAMED]]:
        more = f"; {len(others) - len(names)} more" * (len(others) > len(names))
        notes.append(f"-# Other matches: {literal('; '.join(names))}{more}")
    return ["\n".join([bold(card_name(listed)), *lines, *notes])]


def write_calculators(offered: Sequence[Offered], with_keys: bool = False) -> list[str]:
    blocks = []
    for ruleset_id, group in groupby(offered, lambda one: one.ruleset):
        lines = []
        for one in group:
            calculator = one.calculator
            lines.append(f"- {bold(one.key)}: {literal(calculator.title)} ({calculator.rule})")
            if with_keys:
                lines += [f"  {_key(parameter)}" for parameter in calculator.parameters]
        blocks.append(section(f"Calculators for {title_of(ruleset_id)}", lines))
    return blocks


def write_worked(worked: Worked) -> list[str]:
    """With no values given, it explains the keys too."""
    calculator = worked.offered.calculator
    head = bold(f"{calculator.title} ({title_of(worked.offered.ruleset)} {calculator.rule})")
    assumed = {key: value for key, value in worked.values.items() if key not in worked.given}
    lines = [head]
    for label, values in (("Given", worked.given), ("Assumed", assumed)):
        if values:
            pairs = ", ".join(f"{key}={say_value(value)}" for key, value in values.items())
            lines.append(f"-# {label}: {literal(pairs)}")
    blocks = ["\n".join([*lines, *_steps(worked.steps, answer=True)])]
    if not worked.given and calculator.parameters:
        blocks.append(section("Keys, to give as key=value", map(_key, calculator.parameters)))
    return blocks


def write_chances(view: View, unit: str, track: str, steps: Sequence[Step]) -> str:
    note = f"From what your side knew at {view.clock.say(view.time_s)}. The truth may differ."
    return "\n".join([bold(f"{unit} against {track}"), *_steps(steps), f"-# {literal(note)}"])


def write_why(view: View, number: int, event: Event, workings: Workings | None, note: str) -> str:
    head = f"Turn {view.turn}, event {number}, at {view.clock.say(event.time_s)}"
    lines = _steps(workings.steps) if workings else []
    if workings and workings.chance_pct is not None:
        lines.append(f"- Chance: {round(workings.chance_pct, 1):g}%")
    if workings and workings.roll:
        lines.append(f"- Roll: {literal(workings.roll)}")
    if workings and workings.success is not None:
        lines.append(f"- The attempt {'succeeded' if workings.success else 'failed'}")
    rules = [
        f"{bold(rule_name(hit, view.ruleset))}\n{paragraphs(hit.entry.text)}"
        + (f"\n**House ruling:** {paragraphs(hit.entry.house)}" if hit.entry.house else "")
        for hit in cited(view.ruleset, [event.rule])
    ]
    return join_sections(
        f"{bold(head)}\n{literal(event.text)}",
        section("Workings", lines),
        *rules,
        "" if lines or rules else "No rule or roll is recorded for this event.",
        note and f"-# {note}",
    )


def write_throws(throws: Sequence[Throw]) -> str:
    return "\n".join(map(_throw, throws))


def paged(blocks: Sequence[str], limit: int) -> list[str]:
    """Pages that break between blocks where they can, and never inside a code block."""
    pages = [""]
    for block in blocks:
        whole = len(block) <= limit or block.endswith("```")
        joint = "\n" if pages[-1].endswith("```") else "\n\n"
        for part in [block] if whole else block.split("\n"):
            if pages[-1] and len(pages[-1] + joint + part) > limit:
                pages.append("")
            pages[-1] += joint + part if pages[-1] else part
            joint = "\n"
    return pages


def _key(parameter: Parameter) -> str:
    facts = f"{say_limits(parameter, CHOICES_SHOWN)}; default {say_value(parameter.default)}"
    return f"- {bold(parameter.name)}: {literal(f'{parameter.help} ({facts})')}"


def _steps(steps: Sequence[Step], answer: bool = False) -> list[str]:
    lines = []
    for place, step in enumerate(steps, 1):
        say = bold if answer and place == len(steps) else literal
        rule = f" ({literal(step.rule)})" if step.rule else ""
        lines.append(f"- {say(f'{step.label}: {step.value}')}{rule}")
    return lines


def _throw(throw: Throw) -> str:
    shown = " ".join(map(_term, throw.terms)).removeprefix("+ ")
    total = throw.total
    if throw.target is not None:
        dice = sum(len(term.faces) for term in throw.terms)
        if throw.of_total:
            shown, dice = f"{shown} = {total}", 1
        made = counted(throw.successes, "hit") if dice > 1 else ("miss", "hit")[throw.successes]
        summed = f" (die by die; the total is {total})" * (dice > 1 and throw.either_way)
        return f"{literal(throw.notation)}: {literal(shown)} → {bold(made)}{summed}"
    line = f"{literal(throw.notation)}: {literal(shown)} = {bold(f'{round(float(total), 2):.12g}')}"
    if total.denominator != 1:
        line += f" ({math.ceil(total)} rounded up, {math.floor(total)} down)"
    return line


def _term(term: Term) -> str:
    shown = f"[{', '.join(map(str, term.faces))}]{term.after}" if term.faces else str(term.value)
    return f"{'+' if term.sign > 0 else '−'} {shown}"
