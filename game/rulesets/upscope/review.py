"""Checks each order against what the side knows, and turns an intent into its exact plot."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from game.core.errors import Refusal
from game.core.orders.model import HELM, IT, Command
from game.core.text import listing
from game.rulesets.upscope import commands, formulas, hexes
from game.rulesets.upscope.chartroom import Chartroom
from game.rulesets.upscope.conning import aiming, charges, missions, modern
from game.rulesets.upscope.conning.bridge import Bridge, Move
from game.rulesets.upscope.conning.fleet import is_locked
from game.rulesets.upscope.paths import STEADY, SUBMERGED, legal_paths, spelt
from game.rulesets.upscope.theatre import Theatre
from game.rulesets.upscope.world import Shot, Vessel

_CONTEMPORARY = (
    *("speed", "steady", "course", "goto", "station", "leave", "deploy", "hunt", "fire"),
    *("check", "search", "launch", "land"),
)
_ONLY_FOR = {
    "submarine": ("depth", "fire", "tubes", "load", "reload", "oil", "false", "echo"),
    "escort": ("attack", "pattern", "throw", "starshell", "search", "stream", "rescue"),
}
_NOT_IN_SET_UP = ("attack", "ram", "pattern", "throw", "fire", "tubes", "starshell", "path")


@dataclass(frozen=True)
class Case:
    room: Chartroom
    bridge: Bridge
    command: Command
    later: bool

    @property
    def theatre(self) -> Theatre:
        return self.room.theatre

    @property
    def vessel(self) -> Vessel:
        return self.bridge.vessel

    def noted(self, note: str) -> Command:
        return self.command.model_copy(update={"note": note})

    def plotted(self, text: str, plot: str, note: str) -> Command:
        args = {**self.command.args, "plot": plot}
        return self.command.model_copy(update={"args": args, "text": text, "note": note})

    def same_plan(self) -> list[Command]:
        return missions.plans(self.vessel.missions).get(missions.cue(self.command), [])


def require(holds: object, reason: str) -> None:
    if not holds:
        raise Refusal(reason)


def review(room: Chartroom, name: str, command: Command, later: bool) -> Command:
    case = Case(room, room.bridge(name), command, later)
    _check_role(case)
    _check_cue(case)
    command = _CHECKS.get(command.verb, lambda case: case.command)(case)
    vessel = case.vessel
    if command.subject != HELM and command.verb != "speed":
        return command
    require(not vessel.towed_by, f"{name} goes where {vessel.towed_by} tows her.")
    require(vessel.lock != "always", f"The scenario holds {name} to her course and speed.")
    held = is_locked(vessel, case.bridge.alarm) and not later
    if held and (command.subject == HELM or vessel.lock == "until alarm"):
        note = "This waits until a submarine is detected or a torpedo hits."
        return command.model_copy(update={"note": note})
    if vessel.keeps_station and not command.note:
        others = [one for one in room.vessels.values() if one.keeps_station and one.in_play]
        return command.model_copy(update={"note": "The whole convoy follows." * (len(others) > 1)})
    return command


def _check_role(case: Case) -> None:
    vessel, verb = case.vessel, case.command.verb
    if case.theatre.scene.modern:
        require(verb in _CONTEMPORARY, "That is not an order of the contemporary game.")
        require(
            verb not in ("launch", "land") or vessel.parent, f"{vessel.name} is no ship's aircraft."
        )
        grounded = vessel.state == "aboard" and vessel.flown
        require(not grounded, f"{vessel.name} has flown once, and cannot fly again.")
    else:
        require(verb not in ("launch", "land"), "Aircraft fly only in the contemporary game.")
        for kind, verbs in _ONLY_FOR.items():
            require(verb not in verbs or vessel.kind == kind, f"{vessel.name} is no {kind}.")
    if verb in _NOT_IN_SET_UP and not case.later:
        require(not case.room.facts["setting_up"], "No attack can be plotted in the set-up turn.")
        require(vessel.state == "active", f"{vessel.name} is not on the map yet.")


def _check_cue(case: Case) -> None:
    command = case.command
    if not command.has("watch"):
        return
    require(command.word("watch") != IT, "Name the track whose markers you mean.")
    require(not case.theatre.scene.modern, "Contemporary attacks do not wait on markers.")
    require(command.has("sign") or command.has("shown"), "Say what it shows, as in “shows P60”.")
    cues = {*missions.plans(case.vessel.missions), missions.cue(command)}
    most = missions.MOST_PLANS
    require(
        sum(bool(cue[0]) for cue in cues) <= most, f"A vessel can have {most} plans with an “if”."
    )


def _speed(case: Case) -> Command:
    theatre, vessel, wanted = case.theatre, case.vessel, case.command.whole("speed")
    require(not vessel.flies, "An aircraft flies as far as it needs to.")
    top = theatre.top_speed(vessel)
    require(wanted <= top, f"{vessel.name}'s top speed is {top}.")
    if theatre.scene.modern or case.later:
        return case.command
    ordered = vessel.model_copy(
        update={"ordered_speed": top if case.command.has("full") else wanted}
    )
    now = theatre.next_speed(ordered)
    return case.noted(f"She makes {now} this turn." * (now != ordered.ordered_speed))


def _turn(case: Case) -> Command:
    theatre, vessel, helm = case.theatre, case.vessel, case.command.word("helm")
    radius = theatre.radius(vessel)
    least = next(speed for speed in range(1, 5) if legal_paths(helm, speed, radius))
    if case.later:
        return case.command
    fastest = theatre.speeds(vessel)[-1]
    require(least <= fastest, f"{helm} needs speed {least}, and {vessel.name} can make {fastest}.")
    return case.noted(f"{helm} needs speed {least} or more." * (theatre.next_speed(vessel) < least))


def _path(case: Case) -> Command:
    vessel, typed = case.vessel, case.command.word("path").upper()
    require(
        not vessel.keeps_station and not vessel.towed_by, "Only a ship on her own picks a path."
    )
    require(set(typed) <= set("FTPS") and len(typed) <= 8, "A path is up to 8 letters, F or T.")
    if not case.later:
        move = case.room.fleet.moves[vessel.name]
        paths = legal_paths(move.helm, move.speed, case.theatre.radius(vessel))
        legal = [path.replace("P", "T").replace("S", "T") or "none" for path in paths[:6]]
        reason = f"For {move.helm} at speed {move.speed} the paths are {listing(legal, 'or')}."
        require(spelt(typed, move.helm) in paths, f"{reason} Order the speed and manoeuvre first.")
    return case.command


def _depth(case: Case) -> Command:
    theatre, vessel = case.theatre, case.vessel
    wanted, scene = commands.depth_ordered(theatre, case.command), theatre.scene
    require(scene.bottom or case.command.word("level") != "bottom", "The sea bed is out of reach.")
    require(wanted <= scene.deepest, f"The sea bed is at depth {scene.deepest}.")
    safe, turns = theatre.safe_depth(vessel), abs(wanted - vessel.depth)
    notes = [f"That takes {turns} turns."] * (turns > 1 and not case.later)
    notes += [f"Her safe depth is {safe}: below it she may be crushed."] * (wanted > safe)
    return case.noted(" ".join(notes))


def _course(case: Case) -> Command:
    bearing = case.command.number("bearing")
    if case.theatre.scene.modern:
        return case.command
    require(bearing % 180, "No hexside faces due north or south. Choose NE, NW, SE or SW.")
    text = f"course {hexes.FACINGS[hexes.facing_of(bearing)]}"
    return case.command.model_copy(update={"text": text})


def _leave(case: Case) -> Command:
    scene = case.theatre.scene
    require(scene.exit, "Nobody may leave the map in this scenario.")
    edge = case.command.word("edge", scene.exit or "")
    scores = (edge, case.vessel.side) == (scene.exit, scene.defender)
    note = "She scores nothing for that, and cannot come back." * (not scores)
    return case.command.model_copy(update={"text": f"leave the map to the {edge}", "note": note})


def _deploy(case: Case) -> Command:
    theatre, command = case.theatre, case.command
    vessel = case.room.vessels[case.vessel.name]
    zone, open_now = vessel.zone, case.room.facts["setting_up"] or vessel.state == "waiting"
    if zone is None or not open_now or case.later:
        raise Refusal(f"{vessel.name}'s starting place is settled.")
    place, facing = commands.berth(theatre, vessel, command)
    require(zone.holds(theatre.board, place), f"{vessel.name} must deploy {zone}.")
    require(commands.faces_in(theatre, vessel, place, facing), "She must face in from the edge.")
    depths = zone.depths or [vessel.depth]
    allowed = listing([str(depth) for depth in depths], "or")
    require(command.whole("depth", vessel.depth) in depths, f"She starts at depth {allowed}.")
    return command


def say_move(vessel: Vessel, move: Move) -> str:
    """In the words that would order it."""
    legs = move.legs(vessel)
    parts = [move.helm, f"speed {move.speed}", *[f"path {move.path}"] * (move.helm != STEADY)]
    return ", ".join([*parts, *(charges.say_drop(drop, legs) for drop in move.drops)])


def _depth_set(case: Case) -> None:
    deepest = case.theatre.scene.deepest
    require(case.command.whole("depth") <= deepest, f"The sea bed is at depth {deepest}.")


def _hunt(case: Case) -> Command:
    vessel, fit = case.vessel, case.theatre.fit(case.vessel)
    armed = vessel.kind in ("escort", "submarine") or fit.card.weapons
    require(armed, f"{vessel.name} has nothing to hunt with.")
    require(fit.patterns or not case.command.has("depth"), f"{vessel.name} has no depth charges.")
    _depth_set(case)
    deep = vessel.tubes and vessel.ordered_depth > 1
    return case.noted("She cannot aim below periscope depth." * bool(deep))


def _attack(case: Case) -> Command:
    vessel, command, track = case.vessel, case.command, case.command.word("target")
    require(case.theatre.fit(vessel).patterns, f"{vessel.name} has no depth charges.")
    _depth_set(case)
    if case.later:
        return command
    require(not is_locked(vessel, case.bridge.alarm), f"{vessel.name} is held on her course.")
    move = case.room.fleet_with(vessel.name, command).moves[vessel.name]
    require(
        move.drops, f"{vessel.name} cannot reach {track} this turn. “hunt {track}” closes first."
    )
    note = f"The run sets this turn's speed. It is aimed for {track} holding its course."
    return case.plotted(f"attack {track}: {say_move(vessel, move)}", move.model_dump_json(), note)


def _ram(case: Case) -> Command:
    mark = case.bridge.mark(case.command.word("target"))
    require(case.later or (mark and mark.on_surface), "That is not held on the surface.")
    require(not case.vessel.ordered_depth, f"{case.vessel.name} must be surfaced to ram.")
    return case.noted("Both vessels take damage.")


def _drop(case: Case) -> Command:
    theatre, vessel, drop = case.theatre, case.vessel, missions.drop_of(case.command)
    speeds = range(max(drop.point, 1), 9) if case.later else theatre.speeds(vessel)
    earlier = [missions.drop_of(c) for c in case.same_plan() if c.verb in ("pattern", "throw")]
    faults = [
        charges.fault(theatre, vessel, v, drop, [] if case.later else earlier) for v in speeds
    ]
    require(not all(faults), faults[-1])
    if case.later:
        return case.command
    move = case.room.fleet.moves[vessel.name]
    if reason := charges.fault(theatre, vessel, move.speed, drop, [*move.drops, *earlier]):
        return case.noted(f"As things stand it will not be made. {reason}")
    paths = [c.word("path") for c in case.same_plan() if c.verb == "path"]
    path = spelt(paths[-1], move.helm) if paths else move.path
    legs = move.model_copy(update={"path": path if len(path) == move.speed else move.path}).legs(
        vessel
    )
    leg = charges.falls_in(drop, legs)
    where = f"{hexes.number(leg.hex)}, {leg.start_s}-{leg.end_s} s"
    return case.noted(f"On the helm and speed ordered so far it falls in {where}.")


def _earlier_shots(case: Case) -> list[Shot]:
    plotted = [command for command in case.same_plan() if command.has("plot")]
    return [Shot.model_validate_json(command.word("plot")) for command in plotted]


def _with_cue(case: Case, text: str) -> str:
    _, found, cue = case.command.text.partition(" if ")
    return text + found + cue


def _tubes(case: Case) -> Command:
    command = case.command
    if case.later:
        count, end = command.whole("count", 1), command.word("end")
        text = (
            f"fire {count} {end} {command.word('helm', STEADY)}{' narrow' * command.has('narrow')}"
        )
        return command.model_copy(update={"text": _with_cue(case, text)})
    shot = missions.shot_of(case.bridge, command, _earlier_shots(case))
    row = aiming.row_of(case.vessel.hex, case.vessel.facing, shot.end, shot.helm, 3)
    reach = aiming.hexes_of_run(case.theatre, case.vessel.torpedo, shot.speed)
    note = f"It runs {', '.join(map(hexes.number, row))} and on, for {reach} hexes."
    return case.plotted(_with_cue(case, aiming.say_shot(shot)), shot.model_dump_json(), note)


def _fire(case: Case) -> Command:
    command, bridge, track = case.command, case.bridge, case.command.word("target")
    if case.theatre.scene.modern:
        return _strike(case)
    if case.later:
        return command
    mark = bridge.mark(track)
    if mark and mark.speed is not None and command.word("watch") == track:
        # This plan is used only if the ship shows those markers, so aim for them.
        shows = command.word("sign", STEADY), command.whole("shown", mark.speed)
        radius = "B" if mark.card and mark.card.kind == "escort" else "C"
        require(legal_paths(*shows, radius), f"{track} cannot make {shows[0]} at speed {shows[1]}.")
        bridge = replace(bridge, marks=[replace(mark, shows=shows), *bridge.marks])
    solution = missions.solution_for(bridge, command, _earlier_shots(case))
    turns = solution.attack.turns_run
    when = f"{turns} turn{'s' * (turns > 1)} after this" if turns else "this turn"
    note = (
        f"If {track} holds on, they meet in {hexes.number(solution.hex)} {when},"
        f" {solution.attack.aspect}: {formulas.percent(solution.chance):.0f}% to hit."
    )
    text = _with_cue(case, f"at {track}, {aiming.say_shot(solution.shot)}")
    return case.plotted(text, solution.shot.model_dump_json(), note)


def _strike(case: Case) -> Command:
    command, vessel, track = case.command, case.vessel, case.command.word("target")
    carried = list(case.theatre.fit(vessel).card.weapons)
    require(carried, f"{vessel.name} has no weapons.")
    extras = [name for name in ("count", "narrow", "run") if command.has(name)]
    require(not extras, "Each contemporary weapon fires once a turn: “fire at T1”.")
    if case.later:
        return command
    require(case.room.facts["may_fire"], "You have no leave to open fire yet.")
    other = [c.word("target") for c in vessel.missions if c.verb == "fire"]
    require(other[:1] in ([], [track]), f"{vessel.name} can fire at only one target a turn.")
    mark = case.bridge.mark(track)
    if mark is None:
        raise Refusal(f"{vessel.name} does not hold {track}.")
    weapons = [command.word("weapon")] if command.has("weapon") else carried
    faults = {weapon: modern.weapon_fault(case.bridge, weapon, mark) for weapon in weapons}
    require(not all(faults.values()), " ".join(dict.fromkeys(faults.values())))
    bearing = [weapon for weapon in weapons if not faults[weapon]]
    return command.model_copy(update={"text": f"fire {listing(bearing)} at {track}"})


def _guns(case: Case) -> Command:
    require(case.theatre.fit(case.vessel).gun, f"{case.vessel.name} has no gun.")
    dived = case.vessel.ordered_depth and case.command.word("mode") != "hold"
    return case.noted("Guns fire only on the surface." * bool(dived))


def _has(case: Case, gear: str) -> Command:
    vessel = case.vessel
    require(gear in case.theatre.fit(vessel).extras, f"{vessel.name} has no {gear} at this date.")
    return case.command


def _search(case: Case) -> Command:
    theatre, vessel, mode = case.theatre, case.vessel, case.command.word("mode")
    if theatre.scene.modern:
        card = theatre.fit(vessel).card
        require(card.active or card.passive, f"{vessel.name} has no sonar.")
        require(mode not in ("port", "starboard"), "Search active, passive, both, auto or off.")
        require(mode != "both" or card.both_searches, f"{vessel.name} can make only one search.")
        return case.command
    require(
        theatre.sonar_range(vessel, 0), f"{vessel.name} has no sonar. Hydrophones need no order."
    )
    require(mode in ("port", "starboard", "auto", "off"), "Search port, starboard, auto or off.")
    fastest = charges.listening_speed(case.bridge)
    deaf = mode != "off" and theatre.next_speed(vessel) > fastest
    return case.noted(f"In this water her sonar finds nothing above speed {fastest}." * deaf)


def _stream(case: Case) -> Command:
    if case.command.word("gear") == "Foxer":
        _has(case, "Foxer")
        return case.noted(
            "For the rest of the game it takes 2 from her speed and 3 from her sonar."
        )
    has = case.theatre.fit(case.vessel).sweep and case.vessel.sweep != "spent"
    require(has, f"{case.vessel.name} has no explosive sweep.")
    return case.noted("It holds her to speed 4.")


def _rescue(case: Case) -> Command:
    require(case.later or case.bridge.survivors, "There are no survivors in the water.")
    require(case.vessel.survivors < 3, f"{case.vessel.name} has no room for more.")
    return case.command


def _load(case: Case) -> Command:
    vessel = case.room.vessels[case.vessel.name]
    require(not vessel.fixed_load, f"The scenario gives {vessel.name} the {vessel.torpedo}.")
    early = case.room.turn == 1 or vessel.state == "waiting"
    require(early and not case.later, "Torpedoes are chosen before a boat's first turn.")
    require(not vessel.missions, "Choose the torpedoes before plotting a shot.")
    magnetic = case.command.word("trigger") == "magnetic"
    return _has(case, "Magnetic trigger") if magnetic else case.command


def _false(case: Case) -> Command:
    senior = case.room.facts["senior"]
    require(case.vessel.name == senior, f"{senior}, the senior boat, gives that order.")
    return case.command


def _echo(case: Case) -> Command:
    helm, speed = case.command.word("helm", STEADY), case.command.whole("speed", 2)
    require(legal_paths(helm, speed, SUBMERGED), f"{helm} needs speed 2.")
    return case.command


def _launch(case: Case) -> Command:
    require(case.vessel.state == "aboard", f"{case.vessel.name} is already flying.")
    return case.command


def _land(case: Case) -> Command:
    vessel = case.vessel
    flying = vessel.state == "active" or any(c.verb == "launch" for c in vessel.missions)
    require(flying or case.later, f"{vessel.name} is aboard.")
    return case.noted("She cannot fly again.")


_CHECKS: dict[str, Callable[[Case], Command]] = {
    "speed": _speed,
    "turn": _turn,
    "path": _path,
    "depth": _depth,
    "course": _course,
    "leave": _leave,
    "deploy": _deploy,
    "hunt": _hunt,
    "attack": _attack,
    "ram": _ram,
    "pattern": _drop,
    "throw": _drop,
    "fire": _fire,
    "tubes": _tubes,
    "guns": _guns,
    "starshell": lambda case: _has(case, "Starshell"),
    "search": _search,
    "stream": _stream,
    "rescue": _rescue,
    "load": _load,
    "false": _false,
    "echo": _echo,
    "launch": _launch,
    "land": _land,
}
