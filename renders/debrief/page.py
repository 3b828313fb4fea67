"""The debrief as one web page that needs nothing else, with a time slider and a side switch."""

import base64
import hashlib
import json
from html import escape
from importlib.resources import files
from string import Template

from game.core.debrief import Debrief
from renders.debrief.replay import LARGEST_BYTES, Draw, chosen_turns, draw_turns
from renders.debrief.text import as_html, outline, say_moment, title_of

MOST_PLOTS = 150


def write_page(debrief: Debrief, draw: Draw, largest_bytes: int = LARGEST_BYTES) -> str:
    turns = chosen_turns(debrief, MOST_PLOTS // len(debrief.turns[0]))
    drawn, clock = draw_turns(debrief, turns, draw), debrief.end.clock
    while True:
        stops = [
            {
                "label": f"Turn {turn} · {clock.say_in_full(debrief.turns[turn][-1].time_s)}",
                "moments": [
                    say_moment(debrief, m) for m in debrief.moments if since < m.turn <= turn
                ],
                "views": [
                    {
                        "png": base64.b64encode(plot.png).decode(),
                        "alt": plot.alt,
                        "events": _events(debrief, place, since, turn),
                    }
                    for place, plot in enumerate(drawn[turn])
                ],
            }
            for since, turn in zip([-1, *turns], turns, strict=False)
        ]
        page = _filled(debrief, stops)
        if len(page.encode()) <= largest_bytes or len(turns) == 1:
            return page
        turns = turns[::-2][::-1]


def _events(debrief: Debrief, place: int, since: int, turn: int) -> list[str]:
    """With those of any turns that had to be left out. A sleeper's come when he wakes."""
    views = [views[place] for views in debrief.turns[since + 1 : turn + 1]]
    awake = [view for view in views if not view.asleep]
    return [f"{view.clock.say(e.time_s)} {e.text}" for view in awake for e in view.events]


def _filled(debrief: Debrief, stops: object) -> str:
    folder = files(__package__)
    script = (folder / "page.js").read_text(encoding="utf-8")
    names = [view.sides[view.side] for view in debrief.turns[0][:-1]]
    return Template((folder / "page.html").read_text(encoding="utf-8")).substitute(
        title=escape(title_of(debrief)),
        sides="".join(
            f'<button type="button">{escape(name)}</button>' for name in [*names, "Truth"]
        ),
        outline=as_html(outline(debrief)),
        data=json.dumps(stops).replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
