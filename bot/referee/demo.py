"""A game played by the computer in players' seats: messages in, and the outbox into a folder."""

import re
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.referee.model.callers import Caller, Person, Place
from bot.referee.model.courier import Delivery, NotPermitted, Room, Sent
from bot.referee.model.errors import Refusal
from bot.referee.model.messages import DirectMessage, File
from bot.referee.model.terms import NewGame
from bot.referee.referee import Referee
from bot.referee.reports.debrief import DebriefForm
from bot.referee.service.runner import Service
from bot.settings import Settings
from game.core import registry
from game.core.knowledge.events import EventKind
from game.core.scenario import Scenario
from game.core.view import PUBLIC

DOOR = "demo"
CHANNEL = Place(DOOR, "channel")
_INTEREST = {
    EventKind.CONTACT: 1,
    EventKind.IDENTIFIED: 1,
    EventKind.RESULT: 2,
    EventKind.FIRE: 3,
    EventKind.ATTACK: 3,
}
_OURS = re.compile(r"turn-\d{3}(-\w+)?(-\d+)?\.(txt|png)")


class FolderCourier:
    """Writes each recipient a text file a turn, with its pictures beside it."""

    door = DOOR

    def __init__(self, folder: Path, recipients: list[str]) -> None:
        self.folder = folder
        self.turn = 0
        self.label = "plot"
        self.pictures: dict[str, list[Path]] = {name: [] for name in recipients}
        self.fault: OSError | None = None
        for name in recipients:
            (folder / name).mkdir(parents=True, exist_ok=True)
            for old in (folder / name).iterdir():
                if _OURS.fullmatch(old.name):
                    old.unlink()

    def write(self, recipient: str, text: str) -> None:
        with (self.folder / recipient / f"turn-{self.turn:03}.txt").open(
            "a", encoding="utf-8"
        ) as file:
            file.write(f"{text}\n\n{'-' * 40}\n\n")

    async def send(self, delivery: Delivery) -> Sent:
        try:
            if not delivery.replaces:
                self._store(delivery)
        except OSError as error:
            self.fault = error  # the outbox would only try again
        return Sent(delivery.nonce)

    async def arrange(self, room: Room) -> str:
        raise NotPermitted("The demo has no rooms.")

    def _store(self, delivery: Delivery) -> None:
        self.write(delivery.to.id, delivery.message.in_full)
        stem, pictures = f"turn-{self.turn:03}-{self.label}", self.pictures[delivery.to.id]
        for file in delivery.message.files:
            if file.name.endswith(".png"):
                earlier = sum(path.name.startswith(stem) for path in pictures)
                name = f"{stem}-{earlier + 1}.png" if earlier else f"{stem}.png"
                pictures.append(self.folder / delivery.to.id / name)
                pictures[-1].write_bytes(file.data)
            elif file.name.endswith(".gif"):
                (self.folder / file.name).write_bytes(file.data)


async def play_demo(
    folder: Path,
    scenario: Scenario | None,
    seed: str,
    say: Callable[[str], None],
    files: tuple[File, ...] = (),
) -> list[tuple[Path, str]]:
    """Returns the files that are most worth opening, each with what it is."""
    scenario = scenario or _showpiece()
    courier = FolderCourier(folder, [*scenario.playable, CHANNEL.id])
    say(f"{scenario.title}: the computer writes each side's orders from that side's reports.")
    wanted = NewGame("" if files else scenario.id, "demo", deadline="none", files=files)
    with TemporaryDirectory() as scratch:
        settings = Settings.model_construct(
            database_url=f"sqlite:///{scratch}/demo.db",
            workers=0,
            take_back_seconds=0,
            send_gap_seconds=0,
        )
        with closing(Referee(settings)) as referee:
            liveliest = await _play(referee, courier, scenario, wanted, seed, say)
            (folder / "game.json").write_bytes(referee.local.archive("demo").to_bytes())
            for form in (DebriefForm.HTML, DebriefForm.MARKDOWN, DebriefForm.BBCODE):
                (file,) = referee.debriefs.debrief(
                    Caller(_player(scenario.playable[0]), CHANNEL), form
                ).files
                (folder / file.name).write_bytes(file.data)
    side = scenario.playable[0]
    return [
        (folder / side / f"turn-{liveliest:03}-plot.png", f"what {side} saw on its busiest turn"),
        (folder / side / f"turn-{liveliest:03}.txt", "its report, its orders and their receipt"),
        *((path, "the truth, shown at the end") for path in courier.pictures[CHANNEL.id][-1:]),
        (folder / "replay.gif", "the replay: what each side believed, beside what was true"),
        (folder / "debrief.html", "the debrief, with a time slider; start here"),
        (folder / "game.json", "the archive, for `flagplot verify`"),
    ]


def _player(side: str) -> Person:
    return Person(DOOR, side, f"{side.title()} player")


def _showpiece() -> Scenario:
    scenarios = sorted(registry.scenarios(), key=lambda one: (not one.demo, one.tutorial))
    if not scenarios:
        raise Refusal("No scenario is installed.")
    return scenarios[0]


async def _play(
    referee: Referee,
    courier: FolderCourier,
    scenario: Scenario,
    wanted: NewGame,
    seed: str,
    say: Callable[[str], None],
) -> int:
    """Returns the turn in which the first side saw most action."""
    service = Service(referee, [courier])
    service.door_open(DOOR)

    async def deliver(label: str) -> None:
        courier.label = label
        await service.settle()
        if courier.fault:
            raise courier.fault

    players = [_player(side) for side in scenario.playable]
    callers = [Caller(player, CHANNEL) for player in players]
    referee.lobby.open(callers[0], wanted, seed, scenario)
    for caller in callers:
        referee.lobby.join(caller, caller.person.id)
    await deliver("plot")

    news = [0]
    while True:
        with referee.backend.read_for(callers[0]) as game:
            match, row = game.history.match, game.row
            views = [game.history.view(side) for side in scenario.playable]
            public = game.history.view(PUBLIC)
        if row.paused:
            raise Refusal(f"The demo stopped: {row.paused}.")
        if courier.turn:
            news.append(sum(_INTEREST.get(e.kind, 0) for e in views[0].events) * (not public.over))
            held = ", ".join(f"{view.side} {len(view.contacts)}" for view in views)
            say(f"Turn {public.turn}, {public.clock.say(public.time_s)}. Contacts: {held}.")
        if public.outcome:
            say(public.outcome.summary)
            return news.index(max(news))
        for player, view in zip(players, views, strict=True):
            # Everyone stays awake, so that there is a report for every turn.
            lines = match.computer_orders(view).splitlines()
            text = "\n".join(line for line in lines if not line.lower().startswith("sleep"))
            if text.strip():
                courier.write(player.id, f"Sent:\n{text}")
                referee.direct_messages.receive(
                    DirectMessage(player, str(view.turn), text, datetime.now(UTC))
                )
        await deliver("orders")
        for caller in callers:
            referee.orders.ready(caller)
        courier.turn += 1
        await deliver("plot")
