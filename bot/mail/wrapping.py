"""Mending lines that a mail client broke. An order is one line, and so is a signal."""

import re
from dataclasses import dataclass, field

from bot.mail.replies import SENT_FROM

NARROWEST, WIDEST = 70, 80
"""Clients wrap plain text somewhere between these columns."""

_SIGNAL = re.compile(r"[\s*_`•-]*signal\b[^:]*:\s*(.*)", re.IGNORECASE)
_NEW_LINE = re.compile(
    r"[-*•#]\s|\d+[.)]\s|[^:]{1,40}:(?!\d)|(?:ready|unready|done|undo|orders|status)[.!]?$",
    re.IGNORECASE,
)
_OPENS, _CLOSES = ('"', "“", "„", "«"), ('"', "”", "“", "»")


@dataclass
class Mended:
    lines: list[str] = field(default_factory=list)
    joined: list[str] = field(default_factory=list)
    """Lines put together on a guess."""
    unsent: list[str] = field(default_factory=list)
    """Signals whose end is in doubt. A wrong guess would send orders to the enemy."""


def unflow(text: str, *, delete_space: bool) -> str:
    """Undo format=flowed (RFC 3676). Quoted lines are left, as they will not be read."""
    lines: list[str] = []
    last = ""
    for raw in text.split("\n"):
        line = raw.removeprefix(" ")
        # A phone leaves a space after a word that it completed, so a short line is not flowed.
        soft = last.endswith(" ") and not last.startswith(">") and _is_full(last, line, 60)
        if soft and not raw.startswith(">") and line != "-- " and not _SIGNAL.match(line):
            lines[-1] = (lines[-1][:-1] if delete_space else lines[-1]) + line
        else:
            lines.append(line)
        last = line
    return "\n".join(lines)


def mend(lines: list[str], *, may_be_wrapped: bool) -> Mended:
    wrapped = may_be_wrapped and all(len(line) <= WIDEST or " " not in line for line in lines)
    mended, at = Mended(), 0
    while at < len(lines):
        end = at + 1
        while wrapped and end < len(lines) and _runs_on(lines[end - 1], lines[end]):
            end += 1
        if signal := _SIGNAL.match(lines[at]):
            end = _take_signal(mended, lines, at, end, signal[1])
        else:
            mended.lines.append(" ".join(lines[at:end]))
            mended.joined += mended.lines[-1:] if end > at + 1 else []
        at = end
    return mended


def _take_signal(mended: Mended, lines: list[str], at: int, end: int, words: str) -> int:
    """A signal is one line, or else is in quotation marks. Returns where it ends."""
    certain = end == at + 1
    if not words or (words.startswith(_OPENS) and not _is_closed(words[1:])):
        end, certain = at + 1, False
        while end < len(lines) and lines[end] and not certain:
            if words and _NEW_LINE.match(lines[end]):
                break
            certain = bool(words) and lines[end].rstrip(".").endswith(_CLOSES)
            end += 1
    elif words.startswith(_OPENS) and words.rstrip(".").endswith(_CLOSES):
        end, certain = at + 1, True
    whole = " ".join(lines[at:end])
    signed = any(SENT_FROM.match(whole, word.start()) for word in re.finditer(r"\b[A-Z]", whole))
    (mended.lines if certain and not signed else mended.unsent).append(whole)
    return end


def _is_closed(words: str) -> bool:
    return any(mark in words for mark in _CLOSES)


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the next word would not have fitted."""
    return bool(following.strip()) and len(line) + 1 + len(following.split()[0]) > width


def _runs_on(line: str, following: str) -> bool:
    commented = "#" in line and not _SIGNAL.match(line)
    return _is_full(line, following, NARROWEST) and not (commented or _NEW_LINE.match(following))
