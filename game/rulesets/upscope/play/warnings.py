"""Calls a captain to the bridge, so that the `events` pace runs on only through quiet turns."""

from game.core.text import counted
from game.rulesets.upscope import hexes
from game.rulesets.upscope.conning.bridge import marks_of
from game.rulesets.upscope.paths import meeting, walk
from game.rulesets.upscope.play.round import Round
from game.rulesets.upscope.world import Vessel

_CLOSE_HEXES = 8


def call_captains(play: Round) -> None:
    for viewpoint in play.turn.state.posts:
        own = [v for v in play.world.on_map() if play.turn.viewpoint(v.id) == viewpoint]
        if own:
            _close_action(play, own)
        if not play.theatre.scene.modern:
            _standing_into_danger(play, own)


def _close_action(play: Round, own: list[Vessel]) -> None:
    marks = marks_of(play.theatre, play.turn.contacts(own[0].id), play.end_s)
    ranges = [
        (hexes.distance(vessel.hex, mark.hex), vessel, mark)
        for mark in marks
        for vessel in own
        if mark.held and not mark.age and (mark.fixed or not vessel.is_boat)
    ]
    if not ranges:
        return
    away, vessel, mark = min(ranges, key=lambda found: found[0])
    if away <= _CLOSE_HEXES or any(one.holds for one in own):
        how_far = f"{counted(away, 'hex')} from" if away else "in the same hex as"
        how_far = how_far if mark.fixed else "heard near"
        play.tell(vessel, "task", f"Close action: {mark.track} is {how_far} {vessel.name}.", "4.0")


def _standing_into_danger(play: Round, own: list[Vessel]) -> None:
    """For vessels that nobody is steering."""
    theatre, scene = play.theatre, play.theatre.scene
    ahead = {v.name: walk(v.hex, v.facing, "F" * theatre.next_speed(v)) for v in own}
    steered = [v.name for v in own if play.turn.task(v.id)]
    convoy_steered = any(v.keeps_station and v.name in steered for v in own)
    adrift = [v for v in own if v.name not in steered and not (v.in_convoy and convoy_steered)]
    for vessel in adrift:
        off = next(
            (leg.hex for leg in ahead[vessel.name] if not theatre.board.holds(leg.hex)), None
        )
        edge = theatre.board.edge_crossed(off) if off else ""
        if edge and (edge, vessel.side) != (scene.exit, scene.defender) and not vessel.towed_by:
            text = f"{vessel.name} will leave the map to the {edge} next turn, unless she turns."
            play.tell(vessel, "task", text, "10.22")
        for other in own:
            apart = other is not vessel and not (vessel.towed_by or other.towed_by == vessel.name)
            faster = (vessel.speed, vessel.name) > (other.speed, other.name)
            surfaced = not (vessel.depth or other.depth)
            if apart and faster and surfaced and meeting(ahead[vessel.name], ahead[other.name]):
                text = f"{vessel.name} will run into {other.name} next turn, unless one turns."
                play.tell(vessel, "task", text, "7.4")
