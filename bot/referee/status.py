"""The status message, which is kept current in the game's place. It holds only public facts."""

from hashlib import sha256

from bot.referee.messages import Button, Message, button, literal
from bot.referee.posts import Draft, said, to_place, who
from bot.referee.table import Table
from bot.referee.timekeeping import deadline_line
from game.core.view import TRUTH
from storage import queries
from storage.tables import Side

ABSENCE = {
    "standing": "standing orders carry on if none are sent",
    "wait": "the game waits for missing orders",
    "computer": "the computer stands in after {missed} missed",
}


def public_status(table: Table) -> Message:
    game = table.game
    lines = [f"{table.name} · {literal(game.title)}", _state(table)]
    lines += [f"- {literal(side.name)}: {_holders(table, side)}" for side in table.sides]
    if table.umpire:
        lines.append(f"- Umpire: {who(table.umpire)}")
    if onlookers := [s for s in table.seats if s.role == "spectator" and s.viewpoint == TRUTH]:
        lines.append(f"- Watching the truth: {', '.join(map(who, onlookers))}")
    lines.append(f"-# {describe_terms(table)} Organiser: {who(game.organiser_id)}.")
    return said(table, "\n".join(lines), *_buttons(table))


def describe_terms(table: Table) -> str:
    game = table.game
    missed = f"{game.absence_after} turn{'s' * (game.absence_after > 1)}"
    record = table.record
    options = [name.replace("_", " ") for name, on in record.options.items() if on]
    terms = [
        f"{game.pace.title()} pace",
        table.schedule.describe(),
        ABSENCE[game.absence].format(missed=missed),
        "radio discipline" * game.radio_discipline,
        "the umpire reviews each turn" * game.review,
        f"optional rules: {', '.join(options)}" * bool(options),
        "the organiser uploaded the scenario, and knows both sides of it"
        * ("scenario" in record.uploads),
        "the organiser uploaded changes to the tables" * ("data" in record.uploads),
    ]
    return "; ".join(filter(None, terms)) + "."


def refresh_status(table: Table) -> None:
    if table.place is None:
        return
    status = public_status(table)
    digest = sha256(f"{status.text}{status.buttons}".encode()).hexdigest()
    if digest != table.game.status_digest:
        table.game.status_digest = digest
        waiting = queries.posts(table.session, table.game.id, "waiting")
        if not any(post.kind == "status" and post.tried_at is None for post in waiting):
            to_place(table, Draft(), "status")


def _state(table: Table) -> str:
    game = table.game
    if game.phase == "over":
        return f"Over. {game.result}"
    if table.is_under_way:
        return deadline_line(table)
    if game.teams:
        return (
            "Waiting for players. The first on a side commands it. The organiser starts the game."
        )
    return "Waiting for players. It starts when every side is taken."


def _holders(table: Table, side: Side) -> str:
    if side.resigned:
        return "resigned"
    if side.computer:
        return "the computer"
    return ", ".join(map(who, table.crew(side.key))) or "free"


def _buttons(table: Table) -> list[Button]:
    game = table.game
    if game.phase == "over":
        return []
    sides = [s for s in table.fighting if not s.computer] if game.teams else table.free_sides
    buttons = [button(f"Join {s.name}", "join", game.id, s.key, style="primary") for s in sides]
    if game.phase == "running":
        buttons.append(button("My report", "report", game.id))
    elif game.teams and game.phase == "lobby":
        buttons.append(button("Start", "start", game.id))
    return [*buttons[:24], button("Watch", "watch", game.id)]
