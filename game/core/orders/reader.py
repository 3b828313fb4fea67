"""Reads a message of orders against a view. Each line is accepted whole, questioned or explained.

A line is tried as the order language first. If that fails it is read as speech, which writes it
out in the order language and sends it the same way.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import islice
from typing import NamedTuple

from game.core.common.text import closest, shorten, squash, suggestion
from game.core.errors import Refusal
from game.core.forces.reading import read_set_up
from game.core.orders import common_verbs, landmarks, moods
from game.core.orders.address import Address, read_address
from game.core.orders.directives import DIRECTIVES, TAKES_BACK
from game.core.orders.doubts import Doubt, Misread, is_unclear, kept
from game.core.orders.entering import Clerk, Progress
from game.core.orders.example_lines import candidates
from game.core.orders.hints import Advice, Hints, is_forbidden_shot
from game.core.orders.patterns import openers
from game.core.orders.places import groups
from game.core.orders.scan import Scan
from game.core.orders.sheet import Accepted, Refused, Sheet
from game.core.orders.speech.interpreter import Interpreter
from game.core.orders.speech.sentences import NOTHING_BEFORE, launches_another
from game.core.orders.speech.side_orders import side_orders
from game.core.orders.tokens import split_comment, stray, tidy, tokenise
from game.core.orders.triggers import is_bare
from game.core.orders.verbs import Verb
from game.core.ruleset import Ruleset, Staff
from game.core.turns.state import Signal
from game.core.view import View

__all__ = ["Accepted", "Reader", "Refused", "Sheet"]

LONGEST_LINE = 400
LONGEST_SIGNAL = 1000
MOST_LINES = 300
_EXAMPLES_TRIED = 3
_LINES_HELPED = 5

_SIGNAL = re.compile(r"^[\s>*_`•-]*signal\b(?:\s+to\b)?([^:]*):(?:\*+(?=\s))?(.*)$", re.IGNORECASE)
_GOES_ON = re.compile(r"(and )?(then|after that|afterwards)\b", re.IGNORECASE)
_TRACK = re.compile(r"\bT\d+\b")
_COMMON_OPENERS = tuple(openers(common_verbs.VERBS))
_COMMON_DESTRUCTIVE = ("drop", "cancel", "belay", "merge", "unmark", "ungroup")


class Reader:
    def __init__(self, ruleset: Ruleset, staff: Staff) -> None:
        self.verbs = ruleset.verbs
        self.clerk = Clerk(ruleset, staff)
        self.openers = self.clerk.unit_openers + _COMMON_OPENERS
        """The words with which an order in the order language can begin."""
        self.interpreter = Interpreter(self.clerk)
        self.destructive = {*ruleset.dialect.destructive, *_COMMON_DESTRUCTIVE}

    def read(
        self, view: View, text: str, first_number: int = 0, may_order: Collection[str] | None = None
    ) -> Sheet:
        return _Message(self, view, first_number, may_order).read(text)

    def example(self, view: View, verb: Verb, first: str = "", tries: int = 40) -> str:
        """A line with this verb that would be accepted now, or else empty."""
        for line in islice(candidates(verb, view, first), tries):
            try:
                _Message(self, view, 0, None).as_written(line)
            except Refusal:
                continue
            return line
        return ""

    def trial(self, view: View, text: str, may_order: Collection[str] | None) -> Sheet | None:
        """What `read` would make of order language that it accepts. Quick to say that it won't."""
        message = _Message(self, view, 0, may_order)
        message.hears_speech = False
        try:
            for line in text.splitlines():
                message.take(1, line)
        except Refusal:
            return None
        return message.sheet if message.sheet.accepted else None

    def names_only(self, view: View, name: str) -> bool:
        """A line that begins with this unit's name is for it, and for no other."""
        if Scan(name, view).phrase(0, ("all", "everyone")) == len(tokenise(name)):
            return False
        try:
            message = _Message(self, view, 0, None)
            message.take(1, f"{name}:")
        except Refusal:
            return False
        return message.carried is not None and message.carried.units == [name]


class _Point(NamedTuple):
    """How far a message had been read."""

    progress: Progress
    carried: Address | None
    accepted: int
    skipped: int


class _Message:
    def __init__(
        self, reader: Reader, view: View, first_number: int, may_order: Collection[str] | None
    ) -> None:
        self.reader, self.clerk, self.may_order = reader, reader.clerk, may_order
        self.progress = Progress(view, max(first_number, view.desk.next_number))
        self.sheet = Sheet()
        self.hears_speech = True
        self.spoken = ""
        """The last line of speech, in the order language."""
        self.carried: Address | None = None
        self.last: tuple[_Point, int, str] | None = None
        """The line before, if it gave a unit orders: where it began, its number and its text."""
        self.failed = False
        """The line before was refused or questioned."""
        self.heading: tuple[int, str, Address | None] | None = None
        """A line that gave nothing but a name, until an order is found under it."""
        own = [u.name for u in view.commandable if may_order is None or u.name in may_order]
        self.sole = Address(own) if len(own) == 1 else None

    @property
    def view(self) -> View:
        return self.progress.view

    def read(self, text: str) -> Sheet:
        lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
        for number, line in lines[:MOST_LINES]:
            try:
                self._take_or_continue(number, line)
            except Refusal as error:
                self.last, self.failed = None, True
                self.sheet.refused.append(self._refused(number, line, error))
                self.heading = None
        self._report_heading()
        for number, line in lines[MOST_LINES:][:1]:
            reason = f"A message can hold {MOST_LINES} lines. Send the rest, from here, in another."
            self.sheet.refused.append(Refused(line=number, text=shorten(line), reason=reason))
        # Any order wakes a sleeper, so a sleep goes last wherever it was written.
        if self.sheet.sleeps:
            self.sheet.accepted.sort(key=lambda entry: Sheet(accepted=[entry]).sleeps)
        return self.sheet

    def _take_or_continue(self, number: int, line: str) -> None:
        """A line that begins with "then" is read as the end of the line before."""
        now = _Point(self.progress, self.carried, len(self.sheet.accepted), len(self.sheet.skipped))
        if self.last and _GOES_ON.match(tidy(line[:LONGEST_LINE])):
            start, number, first = self.last
            whole = f"{split_comment(tidy(first))[0].rstrip(' .,;')}, {tidy(line)}"
            sheet = self.sheet
            accepted, skipped = sheet.accepted[: start.accepted], sheet.skipped[: start.skipped]
            self.sheet = sheet.model_copy(update={"accepted": accepted, "skipped": skipped})
            self.progress, self.carried = start.progress, start.carried
            try:
                self.take(number, whole)
            except Refusal:
                self.progress, self.carried, self.sheet = now.progress, now.carried, sheet
                raise
            self.last = start, number, whole
            return
        if self.failed and _GOES_ON.match(tidy(line[:LONGEST_LINE])):
            raise Refusal("That follows on from a line that was not taken. Send both again.")
        self.take(number, line)
        self.failed = False
        ordered = any(entry.order.unit for entry in self.sheet.accepted[now.accepted :])
        self.last = (now, number, line) if ordered else None

    def take(self, number: int, typed: str) -> None:
        if (signal := _SIGNAL.match(typed)) and self._signal(signal[1], signal[2].strip()):
            return
        line, comment = split_comment(tidy(typed[: LONGEST_LINE * 4]))
        is_cut = bool(typed[LONGEST_LINE * 4 :].strip()) and not comment
        if is_cut or len(line) > LONGEST_LINE or len(tokenise(line)) > LONGEST_LINE // 3:
            raise Refusal(f"A line can hold {LONGEST_LINE} characters. Split it.")
        directive = DIRECTIVES.get(squash(line))
        if not tokenise(line):
            self._heading(comment)
        elif directive and not ("?" in line and directive in ("ready", "unready", "undo")):
            self.sheet.directives.append(directive)
        elif squash(line) in TAKES_BACK and "?" not in line:
            self._take_back()
        elif self.view.over:
            raise Refusal("The game is over.")
        else:
            done = self._set_up(line) or self._with_landmarks(line)
            self.sheet.accepted.extend(
                e if e.line == number else e.model_copy(update={"line": number})
                for e in done.accepted
            )
            self.sheet.skipped.extend(done.skipped)
            self.progress = Progress(done.view, done.number)
            empty = not (done.accepted or any(done.skipped))
            if empty or (self.heading and self.heading[2] is not self.carried):
                self._report_heading()
            self.heading = (number, line, self.carried) if empty else None

    def _take_back(self) -> None:
        """ "Belay that" is about the line before, or with none, the message before."""
        sheet = self.sheet
        if self.last:
            start, _, text = self.last
            del sheet.accepted[start.accepted :], sheet.skipped[start.skipped :]
            sheet.skipped.append(f"“{shorten(text.strip())}” is taken back.")
            self.progress, self.carried = start.progress, start.carried
        elif sheet == Sheet():
            sheet.directives.append("undo")
        else:
            raise Refusal("Say which order, as in “cancel 3”. Nothing was withdrawn.")

    def _report_heading(self) -> None:
        """No line is taken without an order, a note or a refusal to show for it."""
        if self.heading is None:
            return
        number, line, _ = self.heading
        if line.endswith(":"):
            self.sheet.skipped.append(f"No order follows “{shorten(line)}”")
        else:
            reason = "I read that as only a name, and no order follows it. Write “NAME: order”."
            self.sheet.refused.append(Refused(line=number, text=shorten(line, 120), reason=reason))

    def _signal(self, to: str, text: str) -> bool:
        sides = {"": "", "team": "", "side": ""}
        for side, name in self.view.sides.items():
            sides[squash(side)] = sides[squash(name)] = "" if side == self.view.side else side
        if squash(to) not in sides:
            own = (squash(unit.name) for unit in self.view.units if unit.takes_orders)
            addressed = any(squash(f"signal{to}").startswith(name) for name in own)
            if addressed or "signal" in self.clerk.unit_openers:
                return False
            hint = suggestion(to, self.view.sides)
            raise Refusal(f"There is no side “{shorten(to.strip(), 30)}” to signal.{hint}")
        if not 0 < len(text) <= LONGEST_SIGNAL:
            raise Refusal(f"A signal is up to {LONGEST_SIGNAL} characters, on the same line.")
        self.sheet.signals.append(Signal(text=text, to=sides[squash(to)]))
        return True

    def _heading(self, comment: str) -> None:
        """`# Ajax` heads Ajax's orders. A near miss must not leave them with the unit before."""
        names = {unit.name: [unit.name] for unit in self.view.units} | groups(self.view)
        if near := comment if comment in names else closest(comment, names):
            afloat = [unit.name for unit in self.view.commandable if unit.name in names[near]]
            exact = squash(near) == squash(comment) and afloat
            self.carried = Address(afloat, near in groups(self.view)) if exact else None

    def _set_up(self, line: str) -> Progress | None:
        is_commander = self.may_order is None and self.view.viewpoint == self.view.side
        if (orders := read_set_up(self.view, line, is_commander)) is None:
            return None
        self.carried = None
        return reduce(Progress.entering, orders, self.progress)

    def _with_landmarks(self, line: str) -> Progress:
        """A line that is refused is read again with any real ports and capes that it names."""
        before, carried, view = self.progress, self.carried, self.view
        try:
            return self._orders(line)
        except Refusal as error:
            is_plain = self.reader.interpreter.grammar.plain_forms
            places = self.hears_speech and landmarks.named_in(line, view, str(error), is_plain)
            if not places:
                raise
            first, carried_after = error, self.carried
        self.progress = Progress(landmarks.with_places(view, places), before.number)
        self.carried = carried
        try:
            done = self._orders(line)
        except Refusal as error:
            self.carried = carried_after
            raise (error if landmarks.concerns(error, places) else first) from None
        finally:
            self.progress = before
        kept = done.view.model_copy(update={"space": view.space, "units": view.units})
        return replace(done, view=kept)

    def _orders(self, line: str) -> Progress:
        if (plain := moods.unasked(line)) is not None:
            reason = "That reads as a question, so nothing was ordered."
            readings = [self._in_full(plain)] if plain else []
            # It may have named another unit, so the next line must say whom it is for.
            self.carried = None
            raise Doubt(reason, readings)
        if mark := stray(line):
            self.carried = None
            raise Refusal(f"I cannot tell what “{mark}” means there. Say it in words.")
        implied, written, failure = self.carried or self.sole, None, None
        carried = self.carried
        try:
            written = self.as_written(line)
        except Doubt:
            raise
        except Refusal as error:
            if not self.hears_speech:
                raise
            failure = kept(error)
        if failure and (lines := self._for_the_side(line)):
            self.carried = carried
            return self._all_as_written(lines)
        # "Ajax escort Main convoy" is no list of names.
        suspect = written is self.progress and ":" not in line and not self._is_one_name(line)
        if written and written.accepted and self.carried is not carried:
            suspect = _may_be_misread(written.accepted)
        if written and not ((self.hears_speech and suspect) or written.after_launch):
            return written
        parses = self.reader.interpreter.parses(self.view, line)
        if written and not (parses and (suspect or launches_another(parses[0].items))):
            return written
        if parses:
            try:
                spoken = self.reader.interpreter.read(
                    self.progress, parses, implied, self.may_order
                )
            except Refusal as error:
                # The staff's own word on what was typed is worth more than one on a paraphrase.
                if failure and not (is_unclear(failure) or isinstance(error, Doubt)):
                    raise failure from None
                raise
            if is_forbidden_shot(failure):
                # Closing to attack is another order, so it is only offered.
                raise Doubt(str(failure), [spoken.text])
            self.carried, self.spoken = spoken.address, spoken.text
            return spoken.progress
        if moods.forbids(line):
            raise Refusal(moods.FORBIDDING)
        assert failure
        raise failure

    def _for_the_side(self, line: str) -> list[str]:
        interpreter, view = self.reader.interpreter, self.view
        parses = partial(interpreter.parses, view)
        return interpreter.markings(view, line) or side_orders(view, line, parses)

    def _all_as_written(self, lines: Sequence[str]) -> Progress:
        before = self.progress
        try:
            for line in lines:
                self.progress = self.as_written(line)
            return self.progress
        finally:
            self.progress = before

    def _is_one_name(self, line: str) -> bool:
        names = (*(unit.name for unit in self.view.units), *groups(self.view))
        return squash(line) in map(squash, names)

    def as_written(self, line: str) -> Progress:
        """The line as the order language has it."""
        words = self.reader.openers
        try:
            address = read_address(line, self.view, words)
        except Refusal:
            self.carried = None
            if tokenise(line)[0].text == "signal" and "signal" not in words:
                hint = "Write “signal: text” for your own side, or “signal SIDE: text”."
                raise Refusal(hint) from None
            raise
        start, scan = address.end if address else 0, Scan(line, self.view)
        if address:
            self.carried = Address(address.units, address.group, 0, address.everyone)
            if start >= len(scan):
                return self.progress
        if not address and scan.typed(0, 1).lower() == "then":
            # It would not wait for the line before, but replace it.
            raise Refusal(NOTHING_BEFORE)
        missed = None
        if scan.phrase(start, _COMMON_OPENERS):
            try:
                return self.clerk.common(self.progress, scan, address, self.may_order)
            except Misread as error:
                missed = kept(error)
            if not scan.phrase(start, self.clerk.unit_openers):
                raise missed
        address = address or self.carried or self.sole
        if address is None:
            name = next((unit.name for unit in self.view.commandable), "Unit")
            reason = f"Say which unit, as in “{name}: {shorten(line)}”."
            raise missed or Misread(reason, scan=Scan(line, self.view))
        try:
            return self.clerk.for_units(self.progress, line, address, self.may_order)
        except Misread as error:
            raise (missed if missed and missed.reach > error.reach else error) from None

    def _in_full(self, line: str) -> str:
        """With its unit, so that it means the same when it is sent alone."""
        try:
            named = read_address(line, self.view, self.reader.openers)
        except Refusal:
            return line
        common = Scan(line, self.view).phrase(0, _COMMON_OPENERS)
        if named or common or not self.carried:
            return line
        return f"{'all' if self.carried.everyone else ', '.join(self.carried.units)}: {line}"

    def _refused(self, number: int, line: str, error: Refusal) -> Refused:
        advice, example = Advice(str(error)), ""
        if len(self.sheet.refused) < _LINES_HELPED:
            hints = Hints(self.reader.interpreter, self.reader.destructive, self._trial)
            advice = hints.advice(line, error)
            if isinstance(error, Misread) and not (advice.readings or advice.is_about_speech):
                example = self._example(error, line)
        return Refused(
            line=number,
            text=shorten(line.strip(), 120),
            reason=advice.reason,
            example=example,
            readings=advice.readings,
        )

    def _trial(self, reading: str) -> tuple[str, set[str]] | None:
        reading = self._in_full(reading).strip()
        trial = _Message(self.reader, self.view, self.progress.number, self.may_order)
        try:
            for line in reading.splitlines():
                trial.take(0, line)
        except Refusal:
            return None
        verbs = {command.verb for order in trial.sheet.orders for command in order.commands}
        text = reading if "\n" in reading else trial.spoken or reading
        return (text, verbs) if verbs else None

    def _example(self, error: Misread, typed: str) -> str:
        """Of the verb that was tried. An order to another unit or at another track is no help."""
        reader, first = self.reader, self.carried.units[0] if self.carried else ""
        if error.verb is None or error.verb.name in reader.destructive:
            return ""
        line = reader.example(self.view, error.verb, first, _EXAMPLES_TRIED)
        if error.scan:
            return line
        elsewhere = not {*_TRACK.findall(line)} <= {*_TRACK.findall(typed.upper())}
        return "" if elsewhere or not (first and line.startswith(first)) else line


def _may_be_misread(accepted: Sequence[Accepted]) -> bool:
    """ "Lynx, mark dip here" makes no mark, and "launch at 0700 and search" is all for 0700."""
    first, *others = (entry.order for entry in accepted)
    verb = first.commands[0].verb
    flies_now = any(order.stages[0].task and order.stages[0].at_s is None for order in others)
    bombs_a_track = verb == "bomb" and bool(_TRACK.search(first.text))
    return (
        verb in ("mark", "name")
        or bombs_a_track
        or (verb == "strikes" and first.when is not None and is_bare(first.when))
        or (verb == "launch" and first.stages[0].at_s is not None and flies_now)
    )
