"""Orders for aircraft, and for the ships that fly them."""

from game.core.orders.verbs import Form, Verb
from game.rulesets.harpoon.verbs.forms import BOMBING, ON_OFF, SAY_BOMBING, once, setting, task

_ALTITUDES = "very_low|vlow=very_low|noe=very_low|low|medium|high|very_high|vhigh=very_high"
_AREA = "[{where:position}] [radius {range:distance}]"

AIR_VERBS = (
    setting(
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
    once(
        "arm",
        "arm|load [for|with] {loadout:name loadout}",
        "be armed for {loadout}",
        "Change an aircraft's loadout on deck.",
        "arm {loadout}",
        "3.3.5",
    ),
    task(
        "return",
        "return|land|rtb [to base]",
        "return and land",
        "Fly home, land, refuel and rearm.",
        "return",
        "3.3.5",
    ),
    task(
        "refuel",
        "refuel from {guide:unit}",
        "refuel from {guide}",
        "Take fuel from a tanker, or hovering over a ship.",
        "refuel from {unit}",
        "3.3.6.8",
    ),
    Verb(
        "hide",
        (
            Form("hide [in] [cloud|clouds] {setting:one off}", "leave the cloud"),
            Form("hide [in] [cloud|clouds] [on]", "hide in cloud"),
        ),
        "Keep to the cloud, at half cruising speed, to be harder to see. `hide off` ends it.",
        "hide in cloud",
        rule="4.5",
    ),
    once(
        "jettison",
        "jettison",
        "jettison its strike weapons",
        "Drop the load to fight or run.",
        "jettison",
        "6.3.1",
    ),
    task(
        "search",
        f"search {_AREA}",
        "search[ round {where}][ at a radius of {range}]",
        "Circle an area; an aircraft climbs and lights its radar.",
        "search {point} radius 30 nm",
        "2.4",
    ),
    task(
        "cap",
        f"cap {_AREA}",
        "fly combat air patrol[ at {where}][ out to {range}]",
        "Hold a station and intercept hostile aircraft.",
        "cap {point}",
        "6.3.3",
    ),
    task(
        "strike",
        f"strike {{where:position}} {BOMBING}",
        f"strike {{where}}{SAY_BOMBING}, then return",
        "Fly to a track or position, attack what is hostile there, and come home.",
        "strike {point}",
        "6.3.4",
    ),
    task(
        "escort",
        "escort {guide:unit}",
        "escort {guide}",
        "Stay with another unit; fighters take on whatever comes near it.",
        "escort {unit}",
        "6.3.3",
    ),
    task(
        "hunt",
        f"hunt {_AREA}",
        "hunt submarines[ round {where}][ at a radius of {range}]",
        "Search with sonar and buoys, and attack hostile submarines.",
        "hunt {point}",
        "6.3.6",
    ),
    task(
        "sow",
        "sow|drop [{count:int 1 40}] {buoy:name buoy} [at {where:position}] [line {axis:bearing}]"
        " [spacing {spacing:distance}] [{depth:one shallow|deep}]",
        "lay[ {count}] {buoy}[ at {where}][ in a line on {axis}][ spaced {spacing}][, set {depth}]",
        "Lay sonobuoys in a ring or a line.",
        "sow 4 {buoy} at {point} line 090 spacing 3 nm",
        "4.4.7",
    ),
    task(
        "hover",
        "hover|dip",
        "hover, with any dipping sonar down",
        "Hover a helicopter and lower its sonar.",
        "hover",
        "4.4.2",
    ),
    task(
        "alight",
        "alight",
        "alight on the sea",
        "A seaplane sits on the water, and burns no fuel.",
        "alight",
        "3.3.5.3",
    ),
    setting(
        "flying",
        f"flying_course {ON_OFF}",
        "switch turning into the wind for aircraft {setting}",
        "With the wind-over-deck option, whether a ship leaves her course to fly aircraft.",
        "flying course off",
        "3.1.3",
    ),
)
