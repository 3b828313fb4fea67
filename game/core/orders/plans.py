"""Arranges a line's commands into orders: which run now, which wait, and which follow which."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from game.core.common.clock import Clock, say_duration
from game.core.errors import Refusal
from game.core.orders import triggers
from game.core.orders.clauses import At, Comma, For, Item, Then, Until, When
from game.core.orders.model import HELM, IT, Command, Condition, Order, Stage
from game.core.orders.patterns import Draft
from game.core.tactics.discretion import DISCRETION


@dataclass
class _Leg:
    drafts: list[Draft] = field(default_factory=list)
    at_s: int | None = None
    for_s: int | None = None
    until: Condition | None = None

    @property
    def ends(self) -> bool:
        return self.for_s is not None or self.until is not None


@dataclass
class _Plan:
    legs: list[_Leg] = field(default_factory=lambda: [_Leg()])
    when: When | None = None


def arrange(items: Sequence[Item], unit: str) -> list[Order]:
    """Orders without numbers or text. Plain commands become one each, to be cancelled singly."""
    orders = []
    for plan in _plans(list(items)):
        first = plan.legs[0]
        if len(plan.legs) == 1 and not first.ends and plan.when is None:
            whole = _stages(plan)[0]
            stages = _one_each(whole)
        else:
            stages = [_stages(plan)]
            _check(plan, stages[0])
        when, each = (plan.when.condition, plan.when.each) if plan.when else (None, False)
        orders += [
            Order(number=0, unit=unit, stages=s, when=when, each=each, text="") for s in stages
        ]
    return orders


def _one_each(whole: Stage) -> list[list[Stage]]:
    """In `goto X, search` the search waits for the arrival, or it would cancel the passage."""
    if len(whole.commands) == 1:
        return [[whole]]
    orders: list[list[Stage]] = []
    passage: list[Stage] | None = None
    for place, command in enumerate(whole.commands):
        if command in whole.commands[:place] and command.subject == command.verb:
            continue
        if passage and command.subject == HELM and passage[-1].commands[0].verb == "goto":
            passage.append(Stage(commands=[command]))
            continue
        orders.append([whole.model_copy(update={"commands": [command]})])
        passage = orders[-1] if command.subject == HELM else passage
    return orders


def say(order: Order, clock: Clock) -> str:
    return say_stages(order, order.stages, clock)


def say_stages(order: Order, stages: Sequence[Stage], clock: Clock) -> str:
    """The order, as it would be with these stages."""
    parts = []
    for stage in stages:
        text = ", ".join(command.text for command in stage.commands) or "wait"
        if stage.at_s is not None:
            text = f"at {clock.say(stage.at_s)} {text}"
        if stage.for_s is not None:
            text += f" for {say_duration(stage.for_s)}"
        if stage.until:
            text += f"{' or' * (stage.for_s is not None)} until {stage.until.text}"
        parts.append(text)
    text = "; then ".join(parts)
    if order.when:
        return f"{'each time' if order.each else 'when'} {order.when.text}: {text}"
    return text


def _plans(items: list[Item]) -> list[_Plan]:
    plans, aside = [_Plan()], []
    for place, item in enumerate(items):
        plan = plans[-1]
        leg = plan.legs[-1]
        before = items[place - 1] if place else None
        after = items[place + 1] if place + 1 < len(items) else None
        # `fire at T1 when ..., radar on`: the condition belongs to the command before it.
        trailing = isinstance(before, Draft | For | Until) and not isinstance(after, Draft)
        if isinstance(item, Draft):
            if leg.ends:
                plans.append(_after_comma(plan, before))
                leg = plans[-1].legs[-1]
            leg.drafts.append(item)
        elif isinstance(item, Then):
            if leg.drafts or leg.ends:
                plan.legs.append(_Leg())
        elif isinstance(item, For | Until):
            _end(leg, item)
        elif isinstance(item, At) and trailing:
            if len(plan.legs) == 1 and len(leg.drafts) > 1 and not leg.ends and plan.when is None:
                plans.append(_Plan([_Leg([leg.drafts.pop()], item.time_s)]))
            else:
                _start(leg, item)
            if isinstance(after, Comma) and not _goes_on(items[place + 1 :]) and not plan.when:
                plans.append(_Plan())
        elif isinstance(item, At):
            if leg.drafts or leg.ends:
                plans.append(_after_comma(plan, before))
            _start(plans[-1].legs[-1], item)
        elif isinstance(item, When) and trailing and not _goes_on(items[place + 1 :]):
            if plan.when:
                raise Refusal("An order can have only one “when”. Put the other on its own line.")
            if len(plan.legs) == 1 and len(leg.drafts) > 1:
                item = _about_the_task(item, leg.drafts)
                aside.append(_Plan([_Leg([leg.drafts.pop()], None, leg.for_s, leg.until)], item))
                leg.for_s = leg.until = None
            else:
                plan.when = item
                plans.append(_Plan())
        elif isinstance(item, When) and isinstance(before, Then) and len(plan.legs) > 1:
            if item.each:
                raise Refusal("“Each” cannot follow “then”. Put it on its own line.")
            leg.until = item.condition
            plan.legs.append(_Leg())
        elif isinstance(item, When):
            plans.append(_Plan(when=item))
    used = [p for p in plans if p.when or p.legs != [_Leg()]] + aside
    if not used or any(not plan.legs[-1].drafts for plan in used):
        raise Refusal("The line does not say what to do. One order can wait on one condition.")
    return used


def _about_the_task(when: When, drafts: Sequence[Draft]) -> When:
    """`close T1, fire 2 Harpoon when within 40 nm` is about T1."""
    *earlier, last = ([t for t in draft.command().tracks if t != IT] for draft in drafts)
    named = [track for tracks in earlier for track in tracks]
    if last or not (named and triggers.is_bare(when.condition)):
        return when
    return When(triggers.about(when.condition, named[-1]), when.each)


def _goes_on(rest: Sequence[Item]) -> bool:
    return isinstance(next((item for item in rest if not isinstance(item, Comma)), None), Then)


def _after_comma(plan: _Plan, before: Item | None) -> _Plan:
    """What follows a finished plan is a new one, which must not slip out from under a `when`."""
    if plan.when or len(plan.legs) > 1 or not isinstance(before, Comma):
        raise Refusal("Say whether the last part comes next (“then”) or now (a line of its own).")
    return _Plan()


def _start(leg: _Leg, item: At) -> None:
    if leg.at_s is not None:
        raise Refusal("That gives two starting times. Join the parts with “then”.")
    leg.at_s = item.time_s


def _end(leg: _Leg, item: For | Until) -> None:
    if (leg.for_s if isinstance(item, For) else leg.until) is not None:
        raise Refusal("That gives two endings. Join the parts with “then”.")
    if isinstance(item, For):
        leg.for_s = item.seconds
    else:
        leg.until = item.condition


def _stages(plan: _Plan) -> list[Stage]:
    """Works out what `it`, or a target left unsaid, stands for at each stage."""
    implied = ""
    if plan.when and plan.when.condition.about_tracks:
        condition = plan.when.condition
        named = [t for draft in plan.legs[0].drafts for t in draft.command().tracks if t != IT]
        if named and (triggers.is_bare(condition) or condition.track == IT):
            condition = triggers.about(condition.aimed_at(IT, named[0]), named[0])
            plan.when = When(condition, plan.when.each)
        if condition.track == IT:
            raise Refusal("Name the track that “it” stands for.")
        implied = condition.track or IT
    stages = []
    for leg in plan.legs:
        commands, target = [], ""
        for draft in leg.drafts:
            commands.append(_aimed(draft, target or implied))
            target = next(iter(commands[-1].tracks), target)
        implied, until = target or implied, leg.until
        if until and (target or not commands) and implied and triggers.is_bare(until):
            until = triggers.about(until, implied)
        if until and until.track == IT:
            if not implied:
                raise Refusal("Name the track that “it” stands for.")
            until = until.aimed_at(IT, implied)
        if until and until.about_tracks:
            implied = until.track or IT
        stages.append(Stage(commands=commands, at_s=leg.at_s, for_s=leg.for_s, until=until))
    return stages


def _aimed(draft: Draft, implied: str) -> Command:
    if draft.verb.needs_target and "target" not in draft.slots:
        if not implied:
            raise Refusal(f"Say which track: “{draft.with_target('T1').command().text}”.")
        draft = draft.with_target(implied)
    command = draft.command()
    if IT in command.tracks and not implied:
        raise Refusal("Name the track that “it” stands for.")
    return command.aimed_at(IT, implied) if implied else command


def _check(plan: _Plan, stages: Sequence[Stage]) -> None:
    if plan.when and plan.when.each:
        condition = plan.when.condition
        if condition.amount is not None and not condition.about_tracks:
            raise Refusal(f"“{condition.text}” happens only once. Use “when”.")
    for stage in stages:
        subjects = [command.subject for command in stage.commands]
        for command in stage.commands:
            if subjects.count(command.subject) > 1:
                raise Refusal(f"“{command.text}” clashes with the rest. Join them with “then”.")
    last = stages[-1]
    lasts = last.task or any(command.verb == DISCRETION for command in last.commands)
    if plan.legs[-1].ends and not lasts:
        said = last.commands[-1].text
        raise Refusal(f"“{said}” does not end by itself. Add “then” and what should follow.")
