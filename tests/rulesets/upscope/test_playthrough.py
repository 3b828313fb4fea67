"""A short action with every order, receipt and report. UPDATE_PLAYTHROUGH=1 records it afresh."""

import os
from pathlib import Path

from tests.playing import Table

RECORD = Path(__file__).with_name("playthrough.txt")
TURNS = [
    ("deploy 2232 facing NW\nspeed 2", "Convoy: leave"),
    ("goto 2033", ""),
    ("course NW, speed 1", "Escorts: speed 3"),
    ("hunt", ""),
    ("", ""),
    ("", ""),
    ("", "Escorts: hunt"),
    ("depth 2, oil on", ""),
    ("leave south, speed 2", ""),
    ("", ""),
]


def test_the_attack_of_the_gudgeon():
    game, lines = Table("upscope/gudgeon", "playthrough", "events"), []
    for orders in TURNS:
        for side, text in zip(("submarine", "surface"), orders, strict=True):
            for order in game.order(side, text).orders:
                lines.append(" ".join([f"{side} orders {order.unit}: {order.text}.", *order.notes]))
        for side, view in game.advance().views.items():
            lines.append(f"-- {side}, turn {view.turn}, {view.clock.say(view.time_s)}")
            lines += [f"   {event.text}" for event in view.events]
            for unit in view.units:
                where = view.space.describe(unit.point) if unit.point else unit.state
                lines.append(f"   [{unit.name}] {', '.join([where, *unit.status])}")
        lines.append("")
        if game.state.over:
            lines.append(game.state.outcome.summary)
            break
    text = "\n".join(lines)
    if os.environ.get("UPDATE_PLAYTHROUGH"):
        RECORD.write_text(text, encoding="utf-8")
    assert text == RECORD.read_text(encoding="utf-8")
