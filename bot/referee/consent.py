"""What needs the consent of sides: asking, answering, and acting once all have agreed."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any

from bot.referee.errors import Refusal
from bot.referee.messages import Button, Message, button, when
from bot.referee.posts import announce, said, tell, tell_player, who
from bot.referee.table import Table
from storage import queries
from storage.tables import Proposal, Seat, Side

Effect = Callable[..., None]
"""Given the table and the proposal's terms. It refuses, if at all, before changing anything."""

_EFFECTS: dict[str, Effect] = {}


def once_agreed(kind: str) -> Callable[[Effect], Effect]:
    def register(effect: Effect) -> Effect:
        _EFFECTS[kind] = effect
        return effect

    return register


def propose(
    table: Table,
    kind: str,
    what: str,
    sides: Iterable[Side],
    *,
    public: bool = False,
    wait: timedelta | None = None,
    **terms: Any,
) -> Message:
    """Ask the sides' commanders. `what` follows "asks", and after `wait` silence is consent."""
    awaited = [side.key for side in sides]
    if not awaited:
        _EFFECTS[kind](table, **terms)
        return said(table, "Done.")
    for earlier in queries.open_proposals(table.session, table.game.id):
        if (earlier.kind, earlier.terms["terms"]) != (kind, terms):
            continue
        if _side_answered_for(table, earlier):
            return answer(table, earlier.id, agree=True)
        raise Refusal("That has been asked already, and I am waiting for the answer.")
    proposal = Proposal(
        game_id=table.game.id,
        kind=kind,
        terms={"what": what, "public": public, "terms": terms},
        proposer_id=table.caller_id,
        awaited=awaited,
        passes_at=table.now + wait if wait else None,
    )
    table.session.add(proposal)
    table.session.flush()
    if public:
        announce(table, question(proposal))
    for key in awaited:
        tell(table, _deciders(table, key), question(proposal), *answers(proposal))
    names = " and ".join(map(table.side_name, awaited))
    return said(table, f"I have asked {names}, and will tell you the answer.{_lapse(proposal)}")


def question(proposal: Proposal) -> str:
    return f"{who(proposal.proposer_id)} asks {proposal.terms['what']}.{_lapse(proposal)}"


def answers(proposal: Proposal, suffix: str = "") -> tuple[Button, Button]:
    return (
        button(f"Agree{suffix}", "agree", proposal.game_id, proposal.id, style="primary"),
        button(f"Refuse{suffix}", "refuse", proposal.game_id, proposal.id),
    )


def awaiting_caller(table: Table) -> list[Proposal]:
    proposals = queries.open_proposals(table.session, table.game.id)
    return [proposal for proposal in proposals if _side_answered_for(table, proposal)]


def answer(table: Table, proposal_id: int, *, agree: bool) -> Message:
    proposal = table.session.get(Proposal, proposal_id)
    if proposal is None or proposal.game_id != table.game.id or not proposal.open:
        raise Refusal("That question is no longer open.")
    side = _side_answered_for(table, proposal)
    if side is None:
        raise Refusal("That question is not waiting for your answer.")
    if not agree:
        _fail(table, proposal, f"{table.side_name(side)} refused.")
        return said(table, "You have refused.")
    proposal.awaited = [key for key in proposal.awaited if key != side]
    if proposal.awaited:
        return said(table, "You have agreed. Others have yet to answer.")
    return said(table, _carry(table, proposal) or "You have agreed, and it is done.")


def pass_unopposed(table: Table) -> None:
    for proposal in queries.open_proposals(table.session, table.game.id):
        if proposal.open and proposal.passes_at and proposal.passes_at <= table.now:
            _carry(table, proposal)


def let_lapse(table: Table, *kinds: str) -> None:
    """Close the open proposals of these kinds, or of every kind."""
    for proposal in queries.open_proposals(table.session, table.game.id):
        if not kinds or proposal.kind in kinds:
            proposal.open = False


def _lapse(proposal: Proposal) -> str:
    if proposal.passes_at is None:
        return ""
    return f" Unless refused, it goes ahead {when(proposal.passes_at)}."


def _deciders(table: Table, side: str) -> list[Seat]:
    """The commander, and whoever stands in for them."""
    acting = table.in_command(side)
    return [seat for seat in table.crew(side) if seat.role == "commander" or seat is acting]


def _side_answered_for(table: Table, proposal: Proposal) -> str | None:
    seat = table.own_seat
    if seat is None or seat.side not in proposal.awaited or seat.player_id == proposal.proposer_id:
        return None
    return seat.side if any(seat is decider for decider in _deciders(table, seat.side)) else None


def _carry(table: Table, proposal: Proposal) -> str | None:
    """Act on it, or return why that can no longer be done."""
    proposal.open = False
    try:
        _EFFECTS[proposal.kind](table, **proposal.terms["terms"])
    except Refusal as refusal:
        why = f"It can no longer be done. {refusal}"
        _fail(table, proposal, why)
        return why
    return None


def _fail(table: Table, proposal: Proposal, why: str) -> None:
    proposal.open = False
    text = f"{who(proposal.proposer_id)} asked {proposal.terms['what']}. {why}"
    if proposal.terms["public"]:
        announce(table, text)
    tell_player(table, proposal.proposer_id, text)
