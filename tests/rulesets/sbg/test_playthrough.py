"""A whole game as each side reads it. `UPDATE_PLAYTHROUGH=1` rewrites the record."""

import os
from pathlib import Path

from tests.playing import Table

RECORD = Path(__file__).with_name("playthrough.txt")


def page(view):
    lines = [f"<<< {view.side}, turn {view.turn}"]
    lines += [f"{view.clock.say(event.time_s)} {event.text}" for event in view.events]
    lines += [f"  {c.track} {c.last.description}: {c.last.detail or '-'}" for c in view.contacts]
    lines += [f"  {unit.name}: {', '.join(unit.status) or unit.state}" for unit in view.units]
    return "\n".join(lines + ([view.outcome.summary] if view.outcome else []))


def test_the_recorded_game_still_plays_the_same():
    table, pages = Table("sbg/missile-duel", seed="playthrough", pace="events"), []
    while not table.state.over:
        for side in ("blue", "red"):
            orders = table.match.computer_orders(table.view(side))
            table.order(side, orders)
            pages.append(f">>> {side} orders\n{orders or '(none)'}")
        table.advance()
        pages += [page(table.view(side)) for side in ("blue", "red")]
    played = "\n\n".join(pages) + "\n"
    if os.environ.get("UPDATE_PLAYTHROUGH"):
        RECORD.write_text(played, encoding="utf-8")
    assert played == RECORD.read_text(encoding="utf-8")
