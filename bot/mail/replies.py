"""What the writer of a reply wrote, without quoted history or signature.

mail-parser-reply knows how clients introduce a quote and how people sign off, in thirteen
languages. Its own way of applying that does not suit orders: it drops answers below a quote, and
takes any line that begins like a farewell ("Takao", "Kharkov") for one. So whole lines are matched.
"""

import re
from dataclasses import dataclass, field

from mailparser_reply import EmailMessage
from mailparser_reply.constants import MAIL_LANGUAGES

from game.core.errors import Refusal

MASTHEAD = "Flagplot mail"
"""With a number, the first words of all that the referee sends: history begins there at latest."""

MOST_LINES = 1000

_LONGEST_HEADING = 200
_WRAPPED_FROM = 60


def _phrases(kind: str) -> str:
    found = (language.get(kind) or [] for language in MAIL_LANGUAGES.values())
    listed = (one for some in found for one in ([some] if isinstance(some, str) else some))
    # "/Anna" is a Swedish farewell, but "/ready" is a command.
    return "|".join(one.rstrip(",") for one in listed if not one.startswith("/"))


_HEADING: re.Pattern[str] = EmailMessage("", languages=list(MAIL_LANGUAGES)).HEADER_REGEX
_OURS = re.compile(rf"\W*{MASTHEAD} \d")
_RULE = re.compile(r"_{20,}|-{2,} ?[^\W\d][^\d:]{5,40}? ?-{4,}|Begin forwarded message:")
_ATTRIBUTION = re.compile(r"(?=.*\d)(?=.*(@|\b20\d\d\b)).*[:：]")
SENT_FROM = re.compile(
    rf"(?:{_phrases('sent_from')}|Sent (?:from|with|via)|Von meinem|Envoyé de)\b", re.IGNORECASE
)
_FAREWELL = re.compile(
    rf"(?:{_phrases('signatures')}|cheers|many thanks|best wishes|yours(?: aye)?)[,.!]*|--|__",
    re.IGNORECASE,
)
_GREETING = re.compile(
    r"((hi|hello|hey|dear|good (morning|afternoon|evening))( \w+)?"
    r"|((please )?(see|find) |(my )?orders (are )?)?attached( orders| file)?)[,!.:]?",
    re.IGNORECASE,
)


@dataclass
class Reply:
    lines: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)
    """Taken for a signature or a stray piece of the quote, which could be wrong."""


def own_words(text: str, writer: str = "") -> Reply:
    """Answers above, below or between quoted lines all count."""
    lines = [line.strip(" \t\xa0\ufeff\u200b\ufffc") for line in text.split("\n")]
    reply, signed, at, written = Reply(), False, 0, 0
    while at < len(lines):
        if written > MOST_LINES:
            raise Refusal(f"That mail has over {MOST_LINES} lines of its own.")
        line = lines[at]
        written += bool(line) and not line.startswith(">")
        if line.startswith(">"):
            signed = signed and bool(reply.lines)  # a phone signs above the quote: read on
            reply.lines += [""] if reply.lines else []
        elif _OURS.match(line) or _RULE.fullmatch(line):
            break
        elif length := _heading_length(lines, at):
            at += length
            if not _quote_follows(lines, at):
                break  # history with no marks, which runs to the end
            continue
        elif signed or _fell_out_of_quote(lines, at):
            reply.set_aside += [line] if line else []
        elif SENT_FROM.match(line) or _FAREWELL.fullmatch(line):
            signed = True
        elif reply.lines or (line and not _GREETING.fullmatch(line)):
            reply.lines.append(line)
        at += 1
    reply.lines = "\n".join(reply.lines).strip().split("\n")
    names = {writer.casefold(), *writer.casefold().split()[:1]}
    if len(reply.lines) > 1 and reply.lines[-1].lstrip("-–—/ ").casefold() in names:
        reply.set_aside.append(reply.lines.pop())
    return reply


def _quote_follows(lines: list[str], at: int) -> bool:
    return next(filter(None, lines[at : at + 6]), "").startswith(">")


def _heading_length(lines: list[str], at: int) -> int:
    """How many lines from here introduce a quote: "On … wrote:", or "From:" and its fellows."""
    if not lines[at]:
        return 0
    for length in (1, 2, 3):
        some = lines[at : at + length]
        joined = " ".join(some)
        if not all(some) or len(joined) > _LONGEST_HEADING or some[-1].startswith(">"):
            break
        if joined.endswith((":", "：")):
            unknown_tongue = length == 1 and _ATTRIBUTION.fullmatch(joined)
            if _HEADING.fullmatch(joined) or (unknown_tongue and _quote_follows(lines, at + 1)):
                return length
    block = "\n".join(line[:_LONGEST_HEADING] for line in lines[at : at + 4])
    is_field = re.match(r"[* ]*[^\W\d]+ ?:", block) and "@" in block
    return 1 if is_field and _HEADING.match(block) else 0


def _fell_out_of_quote(lines: list[str], at: int) -> bool:
    """Some clients wrap a long quoted line and leave the end of it unmarked."""
    if not (0 < at < len(lines) - 1 and lines[at]):
        return False
    before, after = lines[at - 1], lines[at + 1]
    return before.startswith(">") and after.startswith(">") and len(before) >= _WRAPPED_FROM
