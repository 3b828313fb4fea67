"""A whole game as its players read it. `RECORD=1` writes the record afresh."""

import os
from pathlib import Path

from tests.playing import Table

RECORD = Path(__file__).with_name("denmark-strait.txt")
ORDERS = {
    0: {
        "blue": "Hood: deploy 4740, goto 4030\nHood: when contact within 20 then close it to 15 km",
        "red": "Bismarck: leave\nPrinz Eugen: retire at 50%",
    },
    1: {"blue": "Hood: engage largest within 25 km, retire at 60%"},
}


def played():
    table, lines = Table("toaw/denmark-strait", "playthrough", "events"), []
    while True:
        for side in ("blue", "red"):
            view = table.view(side)
            lines.append(f"== {view.sides[side]}, turn {view.turn}, {view.clock.say(view.time_s)}")
            lines += [f"{view.clock.say(event.time_s)} {event.text}" for event in view.events]
            for order in table.order(side, ORDERS.get(view.turn, {}).get(side, "")).orders:
                lines.append(" ".join([f"> {order.unit}: {order.text}.", *order.notes]))
        if outcome := table.state.outcome:
            return "\n".join([*lines, outcome.summary, ""])
        table.advance()


def test_the_denmark_strait_plays_as_recorded():
    text = played()
    if os.environ.get("RECORD"):
        RECORD.write_text(text, encoding="utf-8")
    assert text == RECORD.read_text(encoding="utf-8")
