"""Tries a parsed line on the staff: finds who is to obey it, and enters each unit's orders."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from game.core.common.text import listing
from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain, UnitState
from game.core.orders.address import Address
from game.core.orders.doubts import Doubt, is_unclear, kept
from game.core.orders.entering import Clerk, Progress, left_aboard
from game.core.orders.sheet import Accepted
from game.core.orders.speech import sentences
from game.core.orders.speech.choices import choices_for, reverting, with_stores
from game.core.orders.speech.dialect import Choice, Intent
from game.core.orders.speech.items import SHOTS, Item, Parse, Role
from game.core.orders.speech.line import Who
from game.core.orders.speech.sentences import Sentence
from game.core.view import Unit, View

MOST_TRIED = 6
_MOST_UNITS_TRIED = 14
_FOR_A_FLEET = (
    *("course", "course_speed", "course_figure", "turn", "reverse", "steady", "speed", "pace"),
    *("stop", "goto", "close", "leave", "zigzag", "flee", "silent", "weapons_free", "shadow"),
    *("weapons_tight", "weapons_hold", "attack", "engage", "intercept", "retire", "patrol"),
    *("wait_at", "chase", "fight", "fight_close", "fight_far", "return_fire"),
)
"""Intents that are for the whole force if no unit is named and all its ships sail together."""
_ON_AN_ALARM = ("radar_on", "radar_off", "radar", "sonar_on", "sonar_off", "sensors_on", "evade")
"""The same, if they wait on a condition."""
_NO_SUCH_KIND = "No contact is reported as that kind. Name a track, such as T1."
_TWO_TASKS = "The second of those would replace the first. Put “then” between them for both."
WHICH = "That could mean more than one thing."


@dataclass(slots=True)
class Reading:
    progress: Progress
    lines: tuple[tuple[str, str], ...] = ()
    """Each unit, and its orders in the order language."""
    question: str = ""
    objection: str = ""
    """Why it must not be acted on until the player says so."""
    address: Address | None = None
    """Who the next line is for, if it names nobody."""
    idle: bool = False
    """Something in it is so already."""

    @property
    def text(self) -> str:
        units: dict[str, list[str]] = {}
        for name, orders in self.lines:
            units.setdefault(orders, []).append(name)
        return "\n".join(f"{', '.join(names)}: {orders}" for orders, names in units.items())


class Attempt:
    def __init__(
        self,
        clerk: Clerk,
        progress: Progress,
        implied: Address | None,
        may_order: Collection[str] | None,
    ) -> None:
        self.clerk, self.dialect = clerk, clerk.dialect
        self.start, self.view = progress, progress.view
        self.implied, self.may_order = implied, may_order
        self.errors: list[Refusal] = []

    def readings(self, parse: Parse) -> list[Reading]:
        found = self._whole(parse, hand_over=False)
        if sentences.launches_another(parse.items):
            for_aircraft = self._whole(parse, hand_over=True)
            steered = any(item.name in sentences.STEERING for item in parse.items)
            found = for_aircraft + found if steered else found or for_aircraft
        return found

    def _whole(self, parse: Parse, hand_over: bool) -> list[Reading]:
        doubt = next((item.doubt for item in parse.items if item.doubt), "")
        named = [item.who for item in parse.items if item.role == Role.ADDRESS and item.who]
        address = _address(named[-1]) if named else self.implied
        if parse.companion and self.implied and not {*self.implied.units} <= {*named[0].units}:
            doubt = doubt or f"Is that for {named[0].units[0]} alone?"
        notes = [f"“{why}” is taken as your reason, and orders nothing." for why in parse.reasons]
        if parse.passed:
            notes.append(f"I read that without {listing([f'“{w}”' for w in parse.passed])}.")
            doubt = doubt or notes[-1] * any(item.name in SHOTS for item in parse.items)
        start = self.start.noting(notes)
        readings = [Reading(start, objection=doubt, address=address)]
        try:
            for sentence in sentences.sentences(parse.items, self.view, hand_over):
                readings = [
                    longer
                    for reading in readings[:MOST_TRIED]
                    for who, objection in self._whos(sentence)
                    for longer in self._sentence(_objecting(reading, objection), sentence, who)
                ]
        except Refusal as error:
            self.errors.append(kept(error))
            return []
        return readings

    def _whos(self, sentence: Sentence) -> list[tuple[Who, str]]:
        if sentence.who:
            return [(sentence.who, "")]
        if (implied := self.implied) and not self._is_anothers_aircraft(sentence, implied):
            return [(Who(tuple(implied.units), implied.group, implied.everyone), "")]
        own = [
            u for u in self.view.commandable if self.may_order is None or u.name in self.may_order
        ]
        if all(item.name == "carry_on" for item in sentence.items):
            return [(Who(tuple(unit.name for unit in own), group=True), "")]
        out = [unit for unit in own if unit.state != UnitState.ABOARD]
        if len(out) == 1:
            # A ship with her helicopter aboard. If it is not for her, it may be for that.
            return [(Who(tuple(unit.name for unit in (*out, *own)), any_one=True), "")]
        ships = [
            unit for unit in out if unit.state == UnitState.ACTIVE and unit.domain == Domain.SURFACE
        ]
        fleet = Who(tuple(unit.name for unit in ships), group=True)
        for_all = len(ships) > 1 and _is_for_a_fleet(sentence, self.view)
        if for_all and _sail_together(ships, self.view):
            return [(fleet, "")]
        bases = tuple(u.name for u in out if any(one.parent == u.name for one in own))
        flown = all(o.name == "strike" or o.values.get("by") == "air" for o in sentence.orders)
        if flown and bases and not self.dialect.steering_launches:
            return [(Who(bases, group=True), "")]
        outcomes: dict[str, Who] = {}
        if any("target" in order.values and order.name != "flee" for order in sentence.orders):
            own = [unit for unit in own if not unit.merchant] or own
        known = len(self.errors)
        for who in (Who((unit.name,)) for unit in own[:_MOST_UNITS_TRIED]):
            if outcome := self._outcome(sentence, who):
                outcomes.setdefault(outcome, who)
        able = list(outcomes.values())
        if len(able) == 1 and len(own) <= _MOST_UNITS_TRIED:
            return [(able[0], "")]
        if nearest := _nearest_able(sentence, able, self.view):
            del self.errors[known:]
            return [(nearest, "")]
        # "Two fighters over Malta" is for Malta's own.
        named = {value for order in sentence.orders for value in order.values.values()}
        if sentence.orders[0].name == "cap" and (
            at_home := [w for w in able if w.units[0] in named]
        ):
            return [(at_home[0], "")]
        if not able and len(own) <= MOST_TRIED and self.errors:
            raise self.errors[0]
        # Why one of the others cannot obey is beside the point.
        del self.errors[known if able else len(self.errors) :]
        if not 0 < len(able) <= MOST_TRIED:
            raise Refusal(f"Say which unit, as in “{own[0].name}: …”, or “all: …”.")
        return [(who, "Say which unit.") for who in [fleet] * for_all + able]

    def _is_anothers_aircraft(self, sentence: Sentence, implied: Address) -> bool:
        """A type of aircraft names the base that has it, whoever was spoken to last."""
        types = {
            one for order in sentence.orders for one in order.values.get("plane", "").split("+")
        }
        bases = {u.name for u in self.view.units if types & {*u.names.get("aircraft", ())}}
        return bool(bases) and bases.isdisjoint(implied.units)

    def _outcome(self, sentence: Sentence, who: Who) -> str:
        """Empty if it cannot obey. A carrier and her one scout plane come to the same."""
        try:
            return "".join(one.text for one in self._sentence(Reading(self.start), sentence, who))
        except Doubt:
            return who.units[0]

    def _sentence(self, reading: Reading, sentence: Sentence, who: Who) -> list[Reading]:
        sentence = reverting(sentence)
        if who.any_one:
            each = (self._sentence(reading, sentence, Who((name,))) for name in who.units)
            return next(filter(None, each), [])
        named = [unit for name in who.units if (unit := self.view.unit(name))]
        first, tables = sentence.orders[0], self.clerk.staff.tables
        intents = (Intent(first.name, first.values, u, self.view, tables, False) for u in named)
        units = [
            *{u.name: u for intent in intents for u in self.dialect.performers(intent)}.values()
        ]
        if not who.group and units != named:
            who = replace(who, group=True)
        if not units:
            self.errors.append(Refusal(f"{who.units[0]} has no aircraft that can do that."))
        shares, failures = [], []
        spoken_of = self.implied.units if self.implied else []
        for unit in units:
            try:
                choices = choices_for(self.clerk, self.view, sentence, unit, who, spoken_of)
                shares.append((unit, choices))
            except Refusal as error:
                failures.append((unit, kept(error)))
        asked = [c for _, choices in shares for c in choices if c.question or c.objection]
        ways = max((len(choice.orders) for choice in asked), default=0)
        if asked and not ways:
            failures.append((units[0], Refusal(asked[0].objection)))
            shares = []
        found = (
            self._share_out(reading, sentence, who, shares, list(failures), way)
            for way in (range(ways) if ways else [None])
        )
        readings = [one for one in found if one]
        if not readings and asked and asked[0].objection:
            self.errors.insert(0, Refusal(asked[0].objection))
        return readings

    def _share_out(
        self,
        reading: Reading,
        sentence: Sentence,
        who: Who,
        shares: Sequence[tuple[Unit, list[Choice]]],
        failures: list[tuple[Unit, Refusal]],
        way: int | None,
    ) -> Reading | None:
        """`way` picks one answer to any question that the choices raise."""
        before, earlier = len(reading.lines), len(reading.progress.accepted)
        reading = replace(reading, idle=False) if reading.idle else reading
        for unit, choices in shares:
            if way is not None:
                choices = [_answered(choice, way) for choice in choices]
            try:
                reading = self._enter(reading, sentence, who, unit, choices)
            except Refusal as error:
                failures.append((unit, kept(error)))
        # Keeping station on a guide who cannot obey carries nothing out.
        verbs = {c.verb for one in reading.progress.accepted[earlier:] for c in one.order.commands}
        asked = any("station" in text for _, text in reading.lines[before:])
        failed = failures and (not who.group or (verbs == {"station"} and not asked))
        if failed or (len(reading.lines) == before and not reading.idle):
            self.errors += [error for _, error in failures[:1]]
            self.errors.append(Refusal("None of those units can do that."))
            return None
        if reading.address and not failures:
            return reading
        aboard = [u.name for u, error in failures if str(error) == left_aboard([u.name])]
        skipped = [f"Not for {u.name}: {error}" for u, error in failures if u.name not in aboard]
        skipped += [left_aboard(aboard)] * bool(aboard)
        progress = reading.progress.noting(skipped)
        return replace(reading, progress=progress, address=reading.address or _address(who))

    def _enter(
        self, reading: Reading, sentence: Sentence, who: Who, unit: Unit, choices: Sequence[Choice]
    ) -> Reading:
        errors, before = [], len(reading.progress.accepted)
        address = Address([unit.name], who.group, 0, who.everyone, who.units)
        for text in sentences.written(with_stores(self.clerk, self.view, sentence, unit), choices):
            if not text:
                # There is nothing to do, and the note says why.
                skipped = (*reading.progress.skipped, *(choice.note for choice in choices))
                progress = replace(reading.progress, skipped=tuple(dict.fromkeys(skipped)))
                return replace(reading, progress=progress, idle=True)
            try:
                progress = self.clerk.for_units(reading.progress, text, address, self.may_order)
            except Doubt as doubt:
                raise Doubt(str(doubt), [f"{unit.name}: {one}" for one in doubt.readings]) from None
            except Refusal as error:
                errors.append(_explained(error, sentence, text))
                continue
            if len(progress.accepted) == before:
                # It keeps station on a guide that has the order.
                return replace(reading, progress=progress)
            entries = _noted(progress.accepted[before:], who, choices)
            if any(choice.note for choice in choices) or who.note:
                progress = replace(progress, accepted=(*progress.accepted[:before], *entries))
            objection = next((choice.objection for choice in choices if choice.objection), "")
            objection = objection or _TWO_TASKS * _undoes_itself(entries)
            return Reading(
                progress,
                (*reading.lines, (unit.name, text)),
                reading.question or next((c.question for c in choices if c.question), ""),
                reading.objection or objection,
                reading.address,
            )
        raise errors[0] if errors else Refusal(choices[0].objection or WHICH)


def _objecting(reading: Reading, objection: str) -> Reading:
    return replace(reading, objection=objection) if objection and not reading.objection else reading


def _undoes_itself(entries: Sequence[Accepted]) -> bool:
    """An attack or a departure takes in the approach that it replaces."""
    given = {entry.order.number for entry in entries}
    later = (e for e in entries if e.order.commands[0].verb not in ("attack", "strike", "leave"))
    return any(order.number in given for entry in later for order in entry.replaces)


def _explained(error: Refusal, sentence: Sentence, text: str) -> Refusal:
    """A complaint about wording is no help alone, when the words are not the player's."""
    if not is_unclear(error):
        return kept(error)
    if any("kind" in order.values for order in sentence.orders):
        return Refusal(_NO_SUCH_KIND)
    return Refusal(f"I read that as “{' '.join(text.split())}”. {error}")


def _is_for_a_fleet(sentence: Sentence, view: View) -> bool:
    cued = sentence.items[0].name.startswith(("when ", "each "))

    def fits(order: Item) -> bool:
        target = view.contact(order.values.get("target", ""))
        if target and target.last.domain == Domain.AIR:
            return False
        unarmed = order.name == "fire" and {*order.values} <= {"target", "closing"}
        return unarmed or order.name in _FOR_A_FLEET or (cued and order.name in _ON_AN_ALARM)

    return all(map(fits, sentence.orders))


def _nearest_able(sentence: Sentence, able: Sequence[Who], view: View) -> Who | None:
    """One unit is enough to hail a track or to look at it."""
    first, *others = sentence.items
    contact = view.contact(first.values.get("target", ""))
    if others or first.verb not in ("warn", "identify") or not (contact and contact.point):
        return None
    units = filter(None, (view.unit(who.units[0]) for who in able))
    afloat = (unit for unit in units if unit.state == UnitState.ACTIVE)
    ranges = [(view.space.distance(u.point, contact.point), u.name) for u in afloat if u.point]
    name = min(ranges)[1] if ranges else ""
    return Who((name,), note=f"{name} is the nearest that can.") if name else None


def _sail_together(ships: Sequence[Unit], view: View) -> bool:
    guides = {name: one.guide for one in view.formations for name in one.members}
    return len({guides.get(unit.name) or unit.guide or unit.name for unit in ships}) == 1


def _noted(entries: Sequence[Accepted], who: Who, choices: Sequence[Choice]) -> list[Accepted]:
    """Each note goes with its own order, if the orders were not split or run together."""
    notes = [[choice.note] for choice in choices]
    if len(entries) != len(choices):
        notes = [[choice.note for choice in choices], *([] for _ in entries)]
    notes[0].insert(0, who.note)
    return [
        entry.model_copy(update={"notes": [*entry.notes, *filter(None, own)]})
        if any(own)
        else entry
        for entry, own in zip(entries, notes, strict=False)
    ]


def _address(who: Who) -> Address:
    return Address(list(who.units[:1] if who.any_one else who.units), who.group, 0, who.everyone)


def _answered(choice: Choice, way: int) -> Choice:
    if not (choice.question or choice.objection):
        return choice
    return replace(choice, orders=choice.orders[way : way + 1] or choice.orders[-1:])
