"""The verbs of steering. They share one subject, so a course ends a task and a task a course."""

from game.core.orders.model import HELM
from game.core.orders.verbs import Form, Verb

_AT = "[at {speed:speed}]"
_SAY_AT = "[ at {speed}]"


def task(name: str, help: str, example: str, *forms: Form, needs_target: bool = False) -> Verb:
    return Verb(name, forms, help, example, "task", HELM, needs_target=needs_target)


SETTINGS = (
    Verb(
        "course",
        (Form("course|steer|heading {course:bearing}", "steer {course}"),),
        "Steer a true course. It ends any task.",
        "course 345",
        subject=HELM,
    ),
    Verb(
        "speed",
        (
            Form("speed {speed:speed}", "make {speed}"),
            Form("speed {pace:one slow|cruise|full|max=full|flank=full}", "go to {pace} speed"),
        ),
        "Set a speed in knots, or slow, cruise or full. Tasks keep it.",
        "speed 15",
    ),
)

TASKS = (
    task(
        "goto",
        "Go to a position, or through several, round any land.",
        "goto {point}",
        Form(f"goto {{route:points}} {_AT}", f"go to {{route}}{_SAY_AT}"),
        Form(f"go to {{route:points}} {_AT}", f"go to {{route}}{_SAY_AT}"),
    ),
    task(
        "station",
        "Take a position and keep it, moving with the unit or track it is measured from.",
        "station 5 nm ahead of {unit}",
        Form("station {where:position}", "keep station {where}"),
    ),
    task(
        "screen",
        "Sweep from side to side ahead of another unit.",
        "screen {unit} at 6 nm",
        Form("screen {guide:unit} [at {range:distance}]", "screen {guide}[ at {range}]"),
    ),
    task(
        "close",
        "Head for a track, or down its bearing, and stop near it.",
        "close {track} to 10 nm",
        Form("close [on] [{target:track}] [to {range:distance}]", "close[ {target}][ to {range}]"),
        needs_target=True,
    ),
    task(
        "shadow",
        "Follow a track at a distance.",
        "shadow {track} at 8 nm",
        Form("shadow [{target:track}] [at {range:distance}]", "shadow[ {target}][ at {range}]"),
        needs_target=True,
    ),
    task(
        "intercept",
        "Cut off a track at full speed.",
        "intercept {track}",
        Form(
            "intercept [{target:track}] [to {range:distance}]",
            "intercept[ {target}][ to {range}]",
        ),
        needs_target=True,
    ),
    task(
        "patrol",
        "Go back and forth along a bearing, or round a list of positions.",
        "patrol 090 for 20 nm",
        Form("patrol {axis:bearing} for {length:distance}", "patrol {axis} for {length} and back"),
        Form("patrol {route:points}", "patrol through {route}"),
    ),
)
