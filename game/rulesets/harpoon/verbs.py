"""Harpoon's orders, beside the open-sea tasks that it shares with other rulesets."""

from dataclasses import replace

from game.core.navigation import verbs as navigation
from game.core.orders.model import HELM
from game.core.orders.verbs import Form, Verb

_ON_OFF = "{setting:one on|off}"
_NUMERALS = ("i", "ii", "iii", "iv", "v")
_DEPTHS = "|".join(
    ["surface", "periscope", "shallow", "very_deep", "intermediate=intermediate_1", "deep=deep_1"]
    + [
        f"{band}_{spelling}={band}_{number}"
        for band in ("intermediate", "deep")
        for number, numeral in enumerate(_NUMERALS, 1)
        for spelling in (number, numeral)
    ]
)
_ALTITUDES = "very_low|vlow=very_low|noe=very_low|low|medium|high|very_high|vhigh=very_high"
_BOMBING = "[{mode:one dive|level|toss}]"
_AREA = "[{where:position}] [radius {range:distance}]"
_SALVO = "fire|shoot [{count:int 1 99}] {weapon:name weapon}"
_SAY_SALVO = "fire[ {count}] {weapon}"


def _setting(name: str, pattern: str, say: str, help: str, example: str, rule: str) -> Verb:
    return Verb(name, (Form(pattern, say),), help, example, rule=rule)


def _once(name: str, pattern: str, say: str, help: str, example: str, rule: str) -> Verb:
    return Verb(name, (Form(pattern, say),), help, example, "once", rule=rule)


def _task(name: str, pattern: str, say: str, help: str, example: str, rule: str) -> Verb:
    return Verb(name, (Form(pattern, say),), help, example, "task", rule=rule)


_COURSE, _SPEED = navigation.SETTINGS
_AFTERBURNER = Form("speed {pace:one afterburner}", "go to {pace}")
_HARD = Form("course|steer|heading {course:bearing} {hard:one hard}", "turn hard to {course}")

_ALL = (
    replace(_COURSE, forms=(*_COURSE.forms, _HARD), rule="3.1.2"),
    replace(_SPEED, forms=(*_SPEED.forms, _AFTERBURNER), rule="3.1.1"),
    *(replace(verb, rule="2.4") for verb in navigation.TASKS),
    Verb(
        "stop",
        (Form("stop", "stop"), Form("{crash:one crash} back", "stop with engines full astern")),
        "Stop, or for an aircraft circle. `crash back` stops sooner, at some risk.",
        "stop",
        subject=HELM,
        rule="3.1.1",
    ),
    Verb(
        "zigzag",
        (
            Form("zigzag {setting:one off}", "stop zigzagging"),
            Form(
                "zigzag [{angle:number 5 60}] [every {period:duration}]",
                "zigzag[ {angle}° each side][ every {period}]",
            ),
        ),
        "Weave about the course, which spoils a submarine's solution.",
        "zigzag 30 every 6 min",
        rule="6.1.2",
    ),
    _setting(
        "radar",
        f"radar|radars {_ON_OFF}",
        "switch radar {setting}",
        "Search with radar, which ESM hears farther off than it sees.",
        "radar on",
        "4.2.2",
    ),
    _setting(
        "emcon",
        "emcon {setting:one silent|off|free=off}",
        "set emission control {setting}",
        "`silent` stops every emitter; `off` lights the radars.",
        "emcon silent",
        "4.3",
    ),
    _setting(
        "sonar",
        "sonar {setting:one active|passive|on=active|off=passive}",
        "go {setting} on sonar",
        "Ping for an exact fix, or only listen.",
        "sonar active",
        "4.4.6",
    ),
    _setting(
        "array",
        "[towed] array {setting:one out|in}",
        "pay the towed array {setting}",
        "Stream the towed sonar: 21 minutes at 15 kt or less.",
        "array out",
        "4.4.2",
    ),
    _setting(
        "jammer",
        f"jammer {_ON_OFF}",
        "switch the noise jammer {{setting}}",
        "Cut the range of enemy radars.",
        "jammer on",
        "6.7.6",
    ),
    _setting(
        "blip",
        f"blip [enhancer] {_ON_OFF}",
        "switch the blip enhancer {setting}",
        "Look larger to radars and seekers.",
        "blip on",
        "6.7.2",
    ),
    _setting(
        "weapons",
        "weapons {setting:one hold|tight|free}",
        "set weapons {setting}",
        "`hold` never fires unordered, `tight` defends itself, `free` attacks hostiles in reach.",
        "weapons free",
        "5.1",
    ),
    Verb(
        "fire",
        (
            Form(
                f"{_SALVO} [at|on {{target:track}}] [via {{via:points}}] [{{mode:one slow|fast}}]",
                f"{_SAY_SALVO}[ at {{target}}][ by way of {{via}}][, set {{mode}}]",
            ),
            Form("fire|shoot [at|on {target:track}]", "fire the best weapon[ at {target}]"),
        ),
        "Fire once at a track, sending the weapon to where the track should be.",
        "fire 1 {weapon} at {track}",
        "once",
        apart_by=("target", "weapon"),
        needs_target=True,
        rule="6.2",
    ),
    Verb(
        "snapshot",
        (
            Form(
                f"{_SALVO} [on|down] bearing {{bearing:bearing}}",
                f"{_SAY_SALVO} down bearing {{bearing}}",
            ),
        ),
        "Fire missiles or torpedoes down a bearing. They take the first ship that they find.",
        "fire 1 {weapon} bearing 315",
        "once",
        apart_by=("bearing", "weapon"),
        rule="6.1.1",
    ),
    replace(
        _task(
            "attack",
            f"attack|engage [{{target:track}}] [with {{weapon:name weapon}}] {_BOMBING}",
            "attack[ {target}][ with {weapon}][, {mode} bombing]",
            "Close a track and keep firing until it is destroyed or the weapons are gone.",
            "attack {track}",
            "6.2",
        ),
        needs_target=True,
    ),
    replace(
        _once(
            "warn",
            "warn|hail [{target:track}]",
            "warn[ {target}] to keep clear",
            "Call a track by radio. A neutral answers.",
            "warn {track}",
            "2.6",
        ),
        apart_by=("target",),
        needs_target=True,
    ),
    Verb(
        "evade",
        (
            Form(f"evade|evasion {_ON_OFF}", "turn automatic evasion {setting}"),
            Form("evade [{target:track}]", "turn away at full speed[ from {target}]"),
        ),
        "Run from a torpedo now. It is automatic unless you say `evade off`.",
        "evade",
        "once",
        rule="6.5.2.3",
    ),
    replace(
        _once(
            "deploy",
            "deploy {decoy:name decoy} [[on] bearing {bearing:bearing}]",
            "deploy {decoy}[ on bearing {bearing}]",
            "Put out a false contact, or lay chaff.",
            "deploy {decoy}",
            "6.7",
        ),
        apart_by=("decoy", "bearing"),
    ),
    _setting(
        "altitude",
        f"altitude|fly {{altitude:one {_ALTITUDES}}}",
        "fly at {altitude} altitude",
        "Higher sees and is seen farther. Very low is dangerous for jets.",
        "altitude medium",
        "3.3.4",
    ),
    Verb(
        "launch",
        (
            Form("launch|takeoff|take_off", "take off"),
            Form("launch {aircraft:unit}", "launch {aircraft}"),
        ),
        "Take off, 5 minutes after it is ready. Any task does this too.",
        "launch",
        "once",
        apart_by=("aircraft",),
        rule="3.3.5",
    ),
    Verb(
        "recover",
        (Form("recover|recall {aircraft:unit}", "call {aircraft} back to land"),),
        "A ship or airfield calls an aircraft in.",
        "recover {unit}",
        "once",
        apart_by=("aircraft",),
        rule="3.3.5",
    ),
    _once(
        "arm",
        "arm|load [for|with] {loadout:name loadout}",
        "be armed for {loadout}",
        "Change an aircraft's loadout on deck.",
        "arm {loadout}",
        "3.3.5",
    ),
    _task(
        "return",
        "return|land|rtb [to base]",
        "return and land",
        "Fly home, land, refuel and rearm.",
        "return",
        "3.3.5",
    ),
    _task(
        "refuel",
        "refuel from {guide:unit}",
        "refuel from {guide}",
        "Take fuel from a tanker, or hovering over a ship.",
        "refuel from {unit}",
        "3.3.6.8",
    ),
    _once(
        "jettison",
        "jettison",
        "jettison its strike weapons",
        "Drop the load to fight or run.",
        "jettison",
        "6.3.1",
    ),
    _task(
        "search",
        f"search {_AREA}",
        "search[ round {where}][ at a radius of {range}]",
        "Circle an area; an aircraft climbs and lights its radar.",
        "search {point} radius 30 nm",
        "2.4",
    ),
    _task(
        "cap",
        f"cap {_AREA}",
        "fly combat air patrol[ at {where}][ out to {range}]",
        "Hold a station and intercept hostile aircraft.",
        "cap {point}",
        "6.3.3",
    ),
    _task(
        "strike",
        f"strike {{where:position}} {_BOMBING}",
        "strike {where}[, {mode} bombing], then return",
        "Fly to a track or position, attack what is hostile there, and come home.",
        "strike {point}",
        "6.3.4",
    ),
    _task(
        "escort",
        "escort {guide:unit}",
        "escort {guide}",
        "Stay with another unit; fighters take on whatever comes near it.",
        "escort {unit}",
        "6.3.3",
    ),
    _task(
        "hunt",
        f"hunt {_AREA}",
        "hunt submarines[ round {where}][ at a radius of {range}]",
        "Search with sonar and buoys, and attack hostile submarines.",
        "hunt {point}",
        "6.3.6",
    ),
    _task(
        "sow",
        "sow|drop [{count:int 1 40}] {buoy:name buoy} [at {where:position}] [line {axis:bearing}]"
        " [spacing {spacing:distance}] [{depth:one shallow|deep}]",
        "lay[ {count}] {buoy}[ at {where}][ in a line on {axis}][ spaced {spacing}][, set {depth}]",
        "Lay sonobuoys in a ring or a line.",
        "sow 4 {buoy} at {point} line 090 spacing 3 nm",
        "4.4.7",
    ),
    _task(
        "hover",
        "hover|dip",
        "hover, with any dipping sonar down",
        "Hover a helicopter and lower its sonar.",
        "hover",
        "4.4.2",
    ),
    _setting(
        "depth",
        f"depth|dive [to] {{depth:one {_DEPTHS}}}",
        "go to {depth} depth",
        "The layer lies between shallow and intermediate 1.",
        "depth intermediate 1",
        "3.2.1",
    ),
    replace(
        _once(
            "blow",
            "emergency_blow|blow",
            "blow tanks and surface",
            "Surface as fast as possible, noisily.",
            "emergency blow",
            "3.2.1",
        ),
        subject="depth",
    ),
    _setting(
        "periscope",
        "periscope {setting:one up|down}",
        "keep the periscope {setting}",
        "Whether to use the masts at periscope depth. They are up unless lowered.",
        "periscope down",
        "4.5.4",
    ),
    _setting(
        "snorkel",
        f"snorkel {_ON_OFF}",
        "switch snorkelling {setting}",
        "Charge the battery at periscope depth, noisily.",
        "snorkel on",
        "3.2.3",
    ),
    _setting(
        "quiet",
        f"ultra_quiet|quiet {_ON_OFF}",
        "switch ultra-quiet {setting}",
        "A diesel boat at 3 kt makes half the noise.",
        "ultra quiet on",
        "4.4.5",
    ),
    _once(
        "flood",
        "flood [the] magazines",
        "flood the magazines",
        "Lose every weapon so that fire cannot blow the ship up.",
        "flood magazines",
        "7.3.2.5",
    ),
    replace(
        _task(
            "ram", "ram [{target:track}]", "ram[ {target}]", "Try to collide.", "ram {track}", "3.6"
        ),
        needs_target=True,
    ),
    _task(
        "withdraw",
        "withdraw",
        "withdraw from the battle",
        "Run for home. The unit leaves the game there, or after 45 minutes.",
        "withdraw",
        "3.7",
    ),
    _once("scuttle", "scuttle", "be scuttled", "Sink your own ship.", "scuttle", "7.2.6"),
)

_EVERYDAY = (
    *("course", "speed", "radar", "weapons"),
    *("goto", "station", "shadow", "attack"),
    *("fire", "launch", "arm", "warn"),
)
VERBS = tuple(sorted(_ALL, key=lambda verb: (*_EVERYDAY, verb.name).index(verb.name)))
"""Short help shows the first few of each kind."""
