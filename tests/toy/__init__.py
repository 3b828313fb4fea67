"""A tiny hex ruleset with three sides, false contacts and delayed orders. It registers itself."""

from pathlib import Path

from game.core import registry
from game.core.orders.model import HELM
from game.core.orders.verbs import Form, Verb
from game.core.ruleset import Ruleset
from game.core.tactics.discretion import WeaponsStates
from game.core.tactics.verbs import AT_DISCRETION
from tests.toy.engine import ToyEngine
from tests.toy.staff import ToyStaff

VERBS = (
    Verb(
        "goto",
        (Form("goto {point:point}", "go to {point}"),),
        "Sail to a hex.",
        "goto {point}",
        kind="task",
        rule="1",
    ),
    Verb(
        "close",
        (Form("close [{target:track}] [to {range:distance}]", "close {target} [to {range}]"),),
        "Chase a track.",
        "close {track}",
        kind="task",
        needs_target=True,
        rule="1",
    ),
    Verb("stop", (Form("stop", "stop"),), "Lie still.", "stop", subject=HELM, rule="1"),
    Verb(
        "speed",
        (Form("speed {speed:speed}", "make {speed}"),),
        "Any speed but 0 moves a hex a step.",
        "speed 6",
        rule="1",
    ),
    Verb(
        "radar",
        (Form("radar {state:one on|off}", "radar {state}"),),
        "Switch the radar.",
        "radar on",
        rule="2",
    ),
    Verb(
        "dive",
        (Form("{depth:one dive|surface}", "{depth}"),),
        "A dived boat cannot signal.",
        "dive",
        rule="2",
    ),
    Verb(
        "decoy",
        (Form("decoy [at] {point:point}", "float a decoy at {point}"),),
        "Give the enemy a false contact.",
        "decoy at {point}",
        kind="once",
        rule="2",
    ),
    Verb(
        "fire",
        (
            Form(
                "fire [{count:int 1 9}] {weapon:name weapon} [[at] {target:track}]",
                "fire [{count}] {weapon} at {target}",
            ),
        ),
        "Shoot at a track.",
        "fire 1 {weapon} at {track}",
        kind="once",
        apart_by=("target",),
        needs_target=True,
        rule="3",
    ),
    AT_DISCRETION,
)

RULESET = Ruleset(
    id="toy",
    version=1,
    folder=Path(__file__).parent,
    engine=ToyEngine,
    staff=ToyStaff,
    verbs=VERBS,
    weapons=WeaponsStates(attacks=("fire",)),
    contact_words=lambda tables: list(tables["boats"]),
)
registry.register(RULESET)
