"""The orders of Up Scope!"""

from game.core.orders.model import HELM
from game.core.orders.verbs import Form, Verb
from game.core.tactics import verbs as tactics

_TURNS = (
    "p30=P30|p3=P30|port_30=P30|s30=S30|s3=S30|starboard_30=S30|stbd_30=S30"
    "|p60=P60|p6=P60|port_60=P60|s60=S60|s6=S60|starboard_60=S60|stbd_60=S60"
    "|hp=HP|hard_port=HP|hard_a_port=HP|hs=HS|hard_starboard=HS|hard_a_starboard=HS|hard_stbd=HS"
)
_HELMS = f"steady|straight=steady|{_TURNS}"
_IF = f" [if {{watch:track}} shows [{{sign:one {_HELMS}}}] [speed {{shown:int 0 8}}]]"
_SAY_IF = " [if {watch} shows [{sign}] [speed {shown}]]"
_PLAN = ("watch", "sign", "shown")
_SPREAD = (
    "fire [a] [{narrow:one narrow}] [spread|salvo [of]] [{count:int 1 8}]"
    " [torpedo|torpedoes|torpedos] [{narrow:one narrow}]"
)
_RUN = " [speed {run:int 1 10}]"
_HEX = " at|in|on|into {place:point}"
_POINT = " [at|on] [point|mp] {point:int 1 8}"

_HELM = (
    Verb(
        "speed",
        (
            Form("speed|make [to] {speed:int 0 10}", "speed {speed}"),
            Form("{full:one full_speed|flank_speed=full_speed}", "full speed"),
            Form("stop|all_stop", "stop"),
        ),
        "Speed in movement points. Before 1946 it changes by one a turn until it is reached.",
        "speed 2",
        rule="6.3",
    ),
    Verb(
        "turn",
        (Form(f"[turn] {{helm:one {_TURNS}}}", "{helm}"),),
        "One turn's manoeuvre: P30 or S30 sidesteps, P60 or S60 turns a hexside, HP or HS two.",
        "P60",
        kind="task",
        rule="6.2",
    ),
    Verb(
        "steady",
        (Form("steady", "steady"),),
        "Drop any task. A contemporary vessel then stops; an older one holds its course.",
        "steady",
        subject=HELM,
        rule="6.2",
    ),
    Verb(
        "path",
        (Form("path {path:label}" + _IF, "path {path}" + _SAY_IF),),
        "Where in the move to turn: a letter a point, F forward and T turn.",
        "P60, path {path}",
        kind="once",
        apart_by=_PLAN,
        rule="6.2",
    ),
    Verb(
        "depth",
        (
            Form("depth|dive [to] [depth] {depth:int 0 10}", "depth {depth}"),
            Form(
                "{level:one surface|dive=periscope_depth|periscope=periscope_depth"
                "|periscope_depth|bottom}",
                "{level}",
            ),
        ),
        "0 is the surface and 1 periscope depth. A boat changes one level a turn.",
        "depth 1",
        rule="6.4",
    ),
    Verb(
        "course",
        (Form("course|steer {bearing:bearing}", "course {bearing}"),),
        "Come round to E, SE, SW, W, NW or NE.",
        "course NE",
        kind="task",
        rule="6.5",
    ),
    Verb(
        "goto",
        (Form("goto|move [to] {route:points}", "go to {route}"),),
        "Steer for a hex, or for several in turn.",
        "goto {point}",
        kind="task",
        rule="5.4",
    ),
    Verb(
        "station",
        (Form("station|screen {place:position}", "keep station {place}"),),
        "Keep a place beside a ship or track.",
        "station 4 hexes ahead of {unit}",
        kind="task",
        rule="5.4",
    ),
    Verb(
        "leave",
        (Form("leave|exit [{edge:one north|east|south|west}]", "leave the map [to the {edge}]"),),
        "Make for an edge and leave the map; by default the one that scores.",
        "leave",
        kind="task",
        rule="10.22",
    ),
    Verb(
        "deploy",
        (
            Form(
                "deploy|enter [at|in] {place:point} [[facing] {facing:one e=E|east=E|w=W|west=W"
                "|ne=NE|northeast=NE|nw=NW|northwest=NW|se=SE|southeast=SE|sw=SW|southwest=SW}]"
                " [depth {depth:int 0 10}]",
                "deploy at {place} [facing {facing}] [at depth {depth}]",
            ),
        ),
        "Choose in secret where to start or enter, if the scenario allows it.",
        "deploy {berth}",
        kind="once",
        rule="10.1",
    ),
)

_FIGHTING = (
    Verb(
        "hunt",
        (
            Form(
                "hunt [{target:track}] [[at] depth {depth:int 1 10}]",
                "hunt [{target}] [with charges set to depth {depth}]",
            ),
        ),
        "Search, close and attack, turn after turn. With no track it takes the best on the plot.",
        "hunt",
        kind="task",
        rule="5.4",
    ),
    Verb(
        "attack",
        (
            Form(
                "attack [{target:track}] [[at] depth {depth:int 1 10}]",
                "attack {target} [at depth {depth}]",
            ),
        ),
        "An escort's run with charges, for one turn. The receipt shows the exact plot.",
        "attack {track} depth 1",
        kind="task",
        needs_target=True,
        rule="7.12",
    ),
    Verb(
        "bears",
        (
            Form(
                "attack|fire|drop as {target:track} bears"
                " [[at] depth {depth:int 1 10} [or {second:int 1 10}]]",
                "attack as {target} bears [at depth {depth} [or {second}]]",
            ),
        ),
        "Keep your own helm and speed, and attack if the markers shown give a fair chance.",
        "attack as {track} bears",
        kind="once",
        apart_by=("target",),
        rule="5.2",
    ),
    Verb(
        "ram",
        (Form("ram [{target:track}]", "ram {target}"),),
        "Steer to collide with a vessel on the surface.",
        "ram {track}",
        kind="task",
        needs_target=True,
        rule="7.4",
    ),
    Verb(
        "pattern",
        (
            Form(
                "pattern {weapon:one 2|4|5|l=L} [at] [depth] {depth:int 1 10}" + _POINT + _IF,
                "drop pattern {weapon} set to depth {depth} at point {point}" + _SAY_IF,
            ),
            Form(
                "pattern {weapon:one 2|4|5|l=L} [at] [depth] {depth:int 1 10}" + _HEX + _IF,
                "drop pattern {weapon} set to depth {depth} in {place}" + _SAY_IF,
            ),
        ),
        "Drop depth charges in a hex on this turn's path, or where a movement point is spent.",
        "pattern 2 depth 1 at point 1",
        kind="once",
        apart_by=("point", "place", "depth", *_PLAN),
        rule="7.11",
    ),
    Verb(
        "throw",
        (
            Form(
                "{weapon:one hedgehog=Hedgehog|mousetrap=Mousetrap|squid=Squid}"
                " [depth {depth:int 1 3}]" + _POINT + _IF,
                "throw {weapon} [set to depth {depth}] at point {point}" + _SAY_IF,
            ),
            Form(
                "{weapon:one hedgehog=Hedgehog|mousetrap=Mousetrap|squid=Squid}"
                " [depth {depth:int 1 3}]" + _HEX + _IF,
                "throw {weapon} [set to depth {depth}] into {place}" + _SAY_IF,
            ),
        ),
        "Throw Hedgehog, Mousetrap or Squid into the hex ahead, once a turn.",
        "hedgehog at point 1",
        kind="once",
        apart_by=_PLAN,
        rule="7.12",
    ),
    Verb(
        "fire",
        (
            Form(
                _SPREAD + " [[at] {target:track}]" + _RUN + _IF,
                "fire [{count}] [{narrow}] at {target} [speed {run}]" + _SAY_IF,
            ),
            Form("fire {weapon:name weapon} [[at] {target:track}]", "fire {weapon} at {target}"),
        ),
        "Torpedoes, with the exact plot in the receipt; or any contemporary weapons in range.",
        "fire at {track}",
        kind="once",
        apart_by=("target", "weapon", *_PLAN),
        needs_target=True,
        rule="7.22",
    ),
    Verb(
        "tubes",
        (
            Form(
                _SPREAD + f" [from] {{end:one bow|stern}} [tube|tubes] [{{helm:one {_HELMS}}}]"
                f"{_RUN} [delay {{delay:int 0 9}}] [{{narrow:one narrow}}]{_IF}",
                "fire [{count}] {end} [{helm}] [speed {run}] [delay {delay}] [{narrow}]" + _SAY_IF,
            ),
        ),
        "Plot a torpedo shot yourself: number, tubes, angle, speed, delay, narrow.",
        "fire 2 bow P30 delay 1",
        kind="once",
        apart_by=("end", "helm", "run", "delay", *_PLAN),
        rule="5.23",
    ),
    Verb(
        "guns",
        (
            Form("guns|gun {mode:one free|hold|tight=hold|off=hold}", "guns {mode}"),
            Form("guns|gun [on|at] {target:track}", "guns on {target}"),
        ),
        "Guns free (the nearest target), hold, or on one track. Ships start free, boats on hold.",
        "guns free",
        rule="7.32",
    ),
    Verb(
        "starshell",
        (Form("[fire] starshell [at|over] {place:point}", "fire starshell over {place}"),),
        "Light a hex and its neighbours for a turn, instead of firing guns.",
        "starshell {point}",
        kind="once",
        rule="7.32",
    ),
    Verb(
        "check",
        (Form("check_fire|hold_fire", "check fire"),),
        "Hold the guns, and call off any attack that a condition has already plotted.",
        "check fire",
        rule="5.2",
    ),
    Verb(
        "search",
        (
            Form(
                "search|sonar {mode:one port|starboard|stbd=starboard|auto|on=auto|off"
                "|active|passive|both}",
                "search {mode}",
            ),
        ),
        "Sonar to port, starboard or auto; in the contemporary game active, passive or both.",
        "search auto",
        rule="5.5",
    ),
)

_EQUIPMENT = (
    Verb(
        "stream",
        (Form("[stream] {gear:one sweep|foxer=Foxer}", "stream the {gear}"),),
        "Tow an explosive sweep or a Foxer. It cannot be taken in again.",
        "stream sweep",
        kind="once",
        rule="7.14",
    ),
    Verb(
        "rescue",
        (Form("rescue [survivors]", "rescue survivors"),),
        "Go to the nearest survivors and lie stopped for three turns.",
        "rescue",
        kind="task",
        rule="7.51",
    ),
    Verb(
        "load",
        (
            Form(
                "load {torpedo:name torpedo} [{trigger:one magnetic|contact}]",
                "load {torpedo} torpedoes [with {trigger} triggers]",
            ),
        ),
        "Choose the boat's torpedoes, before the first turn.",
        "load {torpedo}",
        rule="7.21",
    ),
    Verb(
        "reload",
        (Form("reload {mode:one bow|stern|on=bow|off} [first]", "reload {mode}"),),
        "Which tubes to reload first, or off.",
        "reload stern",
        rule="7.28",
    ),
    Verb(
        "oil",
        (Form("[decoy] oil {mode:one on|off}", "decoy oil {mode}"),),
        "Release oil when charges fall in your hex but do no harm.",
        "oil on",
        rule="7.51",
    ),
    Verb(
        "false",
        (
            Form(
                "false [contact|contacts] {mode:one always|on=always|never|off=never}",
                "false contacts {mode}",
            ),
            Form("false [contact|contacts] at {route:points}", "false contacts, best at {route}"),
        ),
        "Whether and where the enemy's sonar finds false contacts. The senior boat orders it.",
        "false contacts always",
        rule="8.25",
    ),
    Verb(
        "echo",
        (
            Form(
                f"move {{echo:name echo}} [{{helm:one {_HELMS}}}] [speed {{speed:int 1 2}}]",
                "move {echo} [{helm}] [speed {speed}]",
            ),
        ),
        "Move a false contact as if it were a submerged boat.",
        "move {echo} P60 speed 2",
        kind="once",
        apart_by=("echo",),
        rule="8.25",
    ),
    Verb(
        "launch",
        (Form("launch|take_off", "launch"),),
        "An aircraft takes off, once in a game. A ship launches one a turn.",
        "launch",
        kind="once",
        rule="9.12",
    ),
    Verb(
        "land",
        (Form("land|return", "return and land"),),
        "An aircraft flies back to its ship and lands.",
        "launch, land",
        kind="task",
        rule="9.12",
    ),
)

_POSTURES = {
    "silent": ("steady", "guns hold", "depth 3", "speed 1", "search passive"),
    "stalking": ("hunt", "guns hold", "depth 1", "fire on a good solution"),
    "defensive": ("guns free", "search auto", "search both"),
    "aggressive": ("hunt", "guns free", "fire on a fair solution"),
}
_TACTICS = (
    tactics.postures(_POSTURES),
    *(tactics.PREFER, tactics.STAND_OFF, tactics.SOLUTION, tactics.AT_DISCRETION, tactics.AGAIN),
    tactics.reserve("one torpedoes|torpedo=torpedoes|fish=torpedoes", "torpedo"),
    tactics.sprint_and_drift("full speed", "speed 2", "int 0 10"),
    tactics.sector_search("goto {} then repeat"),
)

VERBS = (*_HELM, *_FIGHTING, *_EQUIPMENT, *_TACTICS)
