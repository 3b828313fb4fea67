"""Groups: joining, parting, and who leads when the leader is gone (2)."""

from game.core.knowledge.events import EventKind
from game.core.orders.model import HELM, Standing
from game.core.turns.turn import Turn
from game.rulesets.toaw.state import Group, Piece, World


def part(world: World, turn: Turn, piece: Piece) -> None:
    """It leaves its group, which sails on as before."""
    old = world.groups[piece.group]
    if len(world.members(old)) > 1:
        new = world.form_group(piece)
        new.credit, new.course_deg, new.attacked = old.credit, old.course_deg, old.attacked
        piece.guns = piece.guns or world.leader(old).guns
        mend(world, turn, old, hand_over=False)


def merge(world: World, group: Group, into: Group) -> None:
    for piece in world.members(group):
        piece.group = into.id
    del world.groups[group.id]


def mend(world: World, turn: Turn, group: Group, hand_over: bool = True) -> None:
    """Give a group a leader who is in it, with the old one's orders. An empty group ends."""
    members, old = world.members(group), world.leader(group)
    if not members:
        del world.groups[group.id]
    elif not any(piece is old for piece in members):
        heir = members[0]
        group.leader, heir.guns = heir.id, heir.guns or old.guns
        text = f"{heir.name} now leads the ships that were with {old.name}."
        if hand_over and turn.viewpoint(heir.id) == turn.viewpoint(old.id):
            heir.retirement = heir.retirement or old.retirement
            desk = turn.order_book(old.id)
            desk.standing = list(desk.standing)  # A new list has the core index it afresh.
            for standing in desk.standing:
                steers = any(command.subject == HELM for command in standing.order.commands)
                if standing.order.unit == old.name and steers:
                    standing.order = standing.order.model_copy(update={"unit": heir.name})
        if len(members) > 1 or hand_over:
            turn.tell(
                heir.id,
                EventKind.NOTE,
                text,
                rule="H2",
                time_s=turn.time_s + turn.step_s * hand_over,
            )


def settle_orders(world: World, turn: Turn) -> None:
    """A ship with sailing orders of its own parts company, unless they are the leader's too."""
    for group in list(world.groups.values()):
        led = turn.task(group.leader)
        parted: list[tuple[list[object], str]] = []
        for piece in world.members(group):
            if piece.id == group.leader or not (task := turn.task(piece.id)):
                continue
            plan = _plan(task.standing)
            same = next((other for theirs, other in parted if theirs == plan), None)
            if same or (led and plan == _plan(led.standing)):
                piece.group = same or piece.group
                turn.cancel_task(piece.id)
            else:
                part(world, turn, piece)
                parted.append((plan, piece.group))


def _plan(standing: Standing) -> list[object]:
    return [
        ([(c.verb, c.args) for c in stage.commands], stage.at_s, stage.for_s, stage.until)
        for stage in standing.order.stages[standing.stage :]
    ]
