"""The orders of Second World War at Sea."""

from typing import Literal

from game.core.orders.model import HELM
from game.core.orders.verbs import Form, Verb, Wording
from game.core.tactics import verbs as tactics

_KINDS = (
    "carriers=carrier|carrier|battleships=battleship|battleship|cruisers=cruiser|cruiser"
    "|destroyers=destroyer|destroyer|transports=transport|transport|merchants=transport"
)
_STEPS = "[[with] {steps:int 1 99} [steps|step]]"
_WITH = "[with {steps:int 1 99} [steps|step]]"


def _verb(
    name: str,
    rule: str,
    help_text: str,
    example: str,
    *forms: tuple[str, str],
    kind: Literal["setting", "task", "once"] = "setting",
    subject: str = "",
    apart_by: tuple[str, ...] = (),
) -> Verb:
    made = tuple(Form(*form) for form in forms)
    aimed = "{target:track}" in forms[0][0]
    return Verb(name, made, help_text, example, kind, subject, apart_by, aimed, rule)


def _operation(name: str, rule: str, help: str, example: str, typed: str, said: str = "") -> Verb:
    return _verb(name, rule, help, example, (typed, said or typed), kind="task")


SAILING = (
    _verb(
        "goto",
        "2.5",
        "Sail round the land to a place, a zone or a latitude and longitude.",
        "goto {point}",
        (
            "goto|sail_to {point:point} [via {via:points}]",
            "sail to {point} [by way of {via}]",
        ),
        kind="task",
    ),
    _verb(
        "patrol",
        "2.5",
        "Sail round and round two or more points.",
        "patrol here, {point}",
        ("patrol [between] {via:points}", "patrol {via}"),
        kind="task",
    ),
    _verb(
        "intercept",
        "2.5",
        "Steer to meet a track, allowing for its course and speed, or keep a distance from it.",
        "intercept {track}",
        (
            "intercept|chase|close [{target:track}] [to|at {range:distance}]",
            "intercept {target} [to {range}]",
        ),
        kind="task",
    ),
    _verb(
        "trail",
        "9.1",
        "Find a force, follow it and report it each turn, without fighting. One that is slower"
        " than its quarry can still be brought to battle.",
        "shadow {track}",
        ("shadow|trail [{target:track}]", "shadow {target}, and decline battle"),
        kind="task",
    ),
    _verb(
        "stay",
        "2.5",
        "Stay in the zone. In your own port that refuels.",
        "stay",
        ("stay|stop|wait", "stay"),
        kind="task",
    ),
    _verb(
        "speed",
        "4.1",
        "Zones a turn (1 to 4, with halves) or knots. Fuel goes with the square of it.",
        "speed 2",
        ("speed {knots:knots}", "make {knots}"),
        ("speed {speed:speed}", "make {speed}"),
        ("speed {full:one full|max=full}", "make full speed"),
    ),
    _verb(
        "escort",
        "2.5",
        "Sail and fight with another of your forces, steering to join it first if need be.",
        "escort {force}",
        ("escort {force:unit}", "escort {force}"),
        subject=HELM,
    ),
    _verb(
        "abort",
        "2.5",
        "Drop the plot at once and make for your nearest port. Final until it arrives.",
        "abort",
        ("abort|return|go_home", "abort"),
        kind="once",
        subject=HELM,
    ),
    _verb(
        "mission",
        "2.5",
        "Choose a mission, at the start or in port.",
        "mission intercept",
        (
            "mission {mission:one intercept|raid|transport|bombardment|minelaying|minesweeping}",
            "take the {mission} mission",
        ),
    ),
    _verb(
        "detach",
        "2.4",
        "Make a ship a force of its own, named after it, or pass it to a force in the zone.",
        "detach {ship}",
        ("detach {ship:name ship} [to {force:unit}]", "detach {ship} [to {force}]"),
        kind="once",
        apart_by=("ship",),
    ),
    _verb(
        "join",
        "2.4",
        "Merge into another force in the same zone, and follow its plot.",
        "join {force}",
        ("join {force:unit}", "join {force}"),
        kind="once",
    ),
    _verb(
        "cripples",
        "2.4",
        "Send home ships that cannot keep up (the default), or slow down for them.",
        "cripples keep",
        ("cripples {policy:one detach|keep}", "{policy} ships that cannot keep up"),
    ),
    _verb(
        "tow",
        "19.4",
        "Take a stopped ship of the force in tow, or slip the tow.",
        "tow {ship}",
        ("tow {ship:name ship}", "tow {ship}"),
        ("slip [the] tow", "slip the tow"),
        kind="once",
        apart_by=("ship",),
    ),
    _verb(
        "scuttle",
        "2.9",
        "Sink one of your own ships. The enemy scores it.",
        "scuttle {ship}",
        ("scuttle {ship:name ship}", "scuttle {ship}"),
        kind="once",
        apart_by=("ship",),
    ),
    _operation("unload", "19.2", "Land cargo.", "goto {point} then unload", "unload"),
    _operation("load", "19.2", "Take on cargo.", "goto {point} then load", "load", "load cargo"),
    _operation("bombard", "19.1", "Shell the shore.", "mission bombardment, bombard", "bombard"),
    _operation("lay", "18.3", "Mine a coastal zone.", "mission minelaying, lay mines", "lay mines"),
    _operation("minesweep", "18.3", "Clear the zone.", "sweep mines", "sweep mines"),
)

FLYING = (
    _verb(
        "search",
        "7.1",
        "Steps of six aircraft to search each turn, all round or in a sector, clockwise.",
        "search 1 step sector 270 to 360",
        (
            f"search {_STEPS} [sector|from] {{left:bearing}} to {{right:bearing}}",
            "search from {left} clockwise to {right} [with {steps} steps a turn]",
        ),
        (f"search {_STEPS} [all_round]", "search all round [with {steps} steps a turn]"),
        ("search {off:one off|none=off}", "stop searching"),
    ),
    _verb(
        "shadow",
        "7.4",
        "Whether searchers stay with what they find, to report its move and guide strikes.",
        "shadow on",
        ("shadow|shadowing {state:one on|off}", "turn shadowing {state}"),
    ),
    _verb(
        "cap",
        "16.5",
        "Fighter steps to keep overhead each turn, or over another force or base in range.",
        "cap 1",
        (f"cap {_STEPS} [over {{over:unit}}]", "fly CAP [with {steps} steps a turn] [over {over}]"),
        ("cap {off:one off|none=off}", "fly no CAP"),
    ),
    _verb(
        "asw",
        "15.4",
        "Steps to hunt submarines round this force, or another in range.",
        "asw 1 over {force}",
        (f"asw {_STEPS} [over {{over:unit}}]", "fly ASW [with {steps} steps a turn] [over {over}]"),
        ("asw {off:one off|none=off}", "fly no ASW"),
    ),
    _verb(
        "strike",
        "16.4",
        "Strike a track whenever it is freshly sighted and in range, or just once.",
        "strike {track}",
        (
            f"strike [{{target:track}}] {_WITH} [{{once:one just_once|only_once=just_once}}]",
            "strike {target} [with up to {steps} steps] [{once}]",
        ),
        kind="task",
        subject="strike",
        apart_by=("target",),
    ),
    _verb(
        "strikes",
        "16.2",
        "Strike doctrine: what to strike without further orders, in the turn that it is sighted.",
        "strike carriers within 6 zones",
        (
            f"strike|strikes {{what:one at_will=any|any|anything=any|{_KINDS}}}"
            " [within {range:distance}]",
            "strike {what} targets on sight [within {range}]",
        ),
        ("hold strikes", "strike only when ordered"),
    ),
    _verb(
        "bomb",
        "17.7",
        "Bomb an airfield or other place once, or the ships in a port.",
        "bomb {point}",
        (
            f"bomb {{ships:one ships}} at|in {{point:point}} {_WITH}",
            "bomb the ships in {point} [with up to {steps} steps]",
        ),
        (f"bomb {{point:point}} {_WITH}", "bomb {point} [with up to {steps} steps]"),
        kind="task",
        subject="bomb",
    ),
    _verb(
        "sweep",
        "16.2",
        "Send fighters once to fight the CAP over a place.",
        "sweep over {point}",
        (
            f"sweep|fighter_sweep [over] {{point:point}} {_WITH}",
            "sweep over {point} [with up to {steps} steps]",
        ),
        kind="task",
        subject="sweep",
    ),
    _verb(
        "transfer",
        "16.2",
        "Fly aircraft to another base or carrier, up to twice their range.",
        "transfer {aircraft} to {field}",
        (
            "transfer [{steps:int 1 99}] {aircraft:name aircraft} to {to:unit}",
            "transfer [{steps} steps of] {aircraft} to {to}",
        ),
        kind="task",
        subject="transfer",
        apart_by=("aircraft",),
    ),
    _verb(
        "altitude",
        "17.6",
        "How level bombers attack. High halves the flak, and their aim.",
        "altitude high",
        ("altitude {height:one high|normal|low=normal}", "bomb from {height} altitude"),
    ),
    _verb(
        "flying",
        "16.7",
        "The crashes to risk in rain or darkness: none, one in six to strike, or one in two.",
        "flying bold",
        ("flying {risk:one cautious|normal|bold}", "adopt {risk} flying"),
    ),
)

FIGHTING = (
    _verb(
        "battle",
        "10.5",
        "How to fight a surface action: fight (at a range), close, screen, hold course or avoid.",
        "battle fight at 4 hexes",
        (
            "battle {stance:one fight|close|screen|hold|hold_course=hold|avoid|withdraw=avoid}"
            " [at {hexes:int 0 7} [hexes|hex]]",
            "in battle, {stance} [at {hexes} hexes]",
        ),
    ),
    _verb(
        "target",
        "2.11",
        "What guns, torpedoes and aircraft go for first.",
        "target carriers",
        (
            f"target|prefer {{kind:one nearest|biggest|{_KINDS}}} [first]",
            "attack {kind} targets first",
        ),
    ),
    _verb(
        "torpedoes",
        "12.2",
        "The range at which ships fire torpedoes, or whether ships and submarines hold them.",
        "torpedoes at 1 hex",
        ("torpedoes [at] {hexes:int 0 4} [hexes|hex]", "fire torpedoes within {hexes} hexes"),
        ("torpedoes {policy:one hold|free}", "torpedoes {policy}"),
    ),
    _verb(
        "smoke",
        "14.2",
        "Whether small ships lay smoke over ships that are running.",
        "smoke on",
        ("smoke {state:one on|off}", "smoke {state}"),
    ),
    _verb(
        "break",
        "10.7",
        "The damage at which a ship leaves a battle. At 100% it never does.",
        "break off at 50%",
        ("break_off [at] {damage:percent}", "break off at {damage} damage"),
    ),
)

_POSTURES = {
    "evasive": ("battle avoid", "break off at 25%", "smoke on", "flying cautious"),
    "defensive": ("battle screen", "break off at 50%", "smoke on", "flying normal"),
    "normal": ("battle fight", "break off at 50%", "torpedoes free", "flying normal"),
    "aggressive": ("battle close", "break off at 75%", "torpedoes free", "flying normal"),
}
TACTICS = (tactics.postures(_POSTURES), tactics.STAND_OFF, tactics.AT_DISCRETION, tactics.AGAIN)


_AIM = (
    "ATTACK|FIRE|concentrate|focus|concentrate_fire|focus_fire|shift_fire|all_gun AGAINST? enemy?"
)
_THEM = "them|her|it|him|enemy"
IN_ACTION = (
    Verb(
        "range",
        (
            Form("range {hexes:int 0 7} [hexes|hex]", "fight this action at {hexes} hexes"),
            Form("range {yards:int 1000 40000} yards|yd|yds", "fight this action at {yards} yards"),
            Form("range {miles:number 0.5 20} nm|miles|mile", "fight this action at {miles} nm"),
            Form("range {km:number 1 37} km", "fight this action at {km} km"),
            Form("range {band:one close|long}", "fight this action at {band} range"),
        ),
        "The range at which to fight one action. A hex is 4,000 yards.",
        "range 4 hexes",
        subject="range",
        rule="10.8",
        wordings=(
            Wording("close|shorten|reduce range|distance, [right|fully]; cost=-0.1", "range close"),
            Wording(
                "ATTACK|CLOSE|FIRE|keep|stay at|to? close_range|short_range|point_blank"
                "|point_blank_range; cost=-0.1",
                "range close",
            ),
            Wording("open|increase|lengthen range|distance; cost=-0.1", "range long"),
            Wording(
                "ATTACK|FIRE|keep|stay|open at|to? long_range|extreme_range|maximum_range"
                "|max_range; cost=-0.1",
                "range long",
            ),
            Wording(
                "ATTACK|FIRE|keep|hold|stay|open|close at|to? RANGE? at|to? {range}; cost=-0.2",
                "range {range}",
            ),
            Wording("charge|get_in_close|get_close|go_in_close|close_in; cost=-0.1", "range close"),
        ),
    ),
    Verb(
        "concentrate",
        (
            Form("concentrate [fire] on {foe:name foe}", "concentrate on {foe} in this action"),
            Form("concentrate [fire] on {foe:name foes}", "concentrate on {foe} in this action"),
            Form(
                "concentrate [fire] on {foe:name foe_type}", "concentrate on {foe} in this action"
            ),
        ),
        "Steer for one ship or kind of ship in sight, and fire all that reaches at it.",
        "concentrate on {foe}",
        rule="10.8",
        wordings=(
            Wording(f"{_AIM} {{foe}}; cost=-0.9", "concentrate on {foe}"),
            Wording(f"{_AIM} {{foe_kind}}; cost=-0.5", "concentrate on {foe_kind}"),
            Wording(f"{_AIM} {{foes}}; cost=-0.35", "concentrate on {foes}"),
        ),
    ),
    Verb(
        "torpedo_attack",
        (Form("torpedo attack", "make a torpedo attack in this action"),),
        "Every ship that has torpedoes runs in to fire them, even if the rest break off.",
        "torpedo attack",
        rule="10.8",
        wordings=(
            Wording(
                "torpedo_attack|torpedo_run, [make|deliver|launch|press], [destroyer]; cost=-0.1",
                "torpedo attack",
            ),
            Wording(
                f"destroyer? ATTACK|go_in|run_in {_THEM}? with torpedo|torp|fish; cost=-0.2",
                "torpedo attack",
            ),
            Wording(
                "FIRE torpedo|torp AGAINST enemy? {foe}; cost=-1",
                "torpedo attack, concentrate on {foe}",
            ),
            Wording(
                "FIRE torpedo|torp AGAINST enemy? {foe_kind}; cost=-0.6",
                "torpedo attack, concentrate on {foe_kind}",
            ),
            Wording("send|unleash in? destroyer in?; cost=-0.2", "torpedo attack"),
        ),
    ),
    Verb(
        "smoke_screen",
        (Form("make|lay [a] smoke [screen]", "make smoke in this action"),),
        "Small ships stay by the convoy or the biggest ship, and hide her.",
        "make smoke",
        rule="10.8",
    ),
    Verb(
        "disengage",
        (Form("disengage", "break off this action"),),
        "Run from one action. Guns still reply.",
        "disengage",
        subject="range",
        rule="10.8",
        wordings=(
            Wording(
                "break_off|break_away|break_contact|turn_away|disengage,"
                " [from? action|battle|fight|engagement|enemy]; cost=-0.2",
                "disengage",
            ),
            Wording("FLEE behind|under smoke|smoke_screen; cost=-0.2", "disengage, make smoke"),
            Wording("NOT|never break_off|disengage|retreat|withdraw", "break off at 100%"),
            Wording("fight to? death|last|end|finish; cost=-0.2", "break off at 100%"),
        ),
    ),
)

VERBS = SAILING + FLYING + FIGHTING + IN_ACTION + TACTICS
