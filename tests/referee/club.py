"""The referee and its service on a test's clock, behind a door that keeps what it is handed."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from unittest.mock import patch

from sqlmodel import select

import tests.toy  # noqa: F401
from bot.referee import Caller, DirectMessage, NewGame, Person, Place, Referee, Room, Sent, Service
from bot.referee.reports.intelligence import Intelligence
from bot.settings import Settings
from storage.tables import Game

DOOR = "test"
SCENARIO = "toy/three-flags"
SIDES = ("blue", "red", "green")
SEED = "a seed for tests"
START = datetime(2027, 3, 1, 19, tzinfo=UTC)
CHANNEL = Place(DOOR, "channel", "server")


async def _at_once(_threads, work, *arguments):
    return work(*arguments)


class Club:
    """It is the courier too. After anything that a member does, all that follows has happened."""

    door = DOOR

    def __init__(self, url, **settings):
        quick = {"workers": 0, "take_back_seconds": 0, "send_gap_seconds": 0}
        self.settings = Settings(_env_file=None, database_url=url, **quick | settings)
        self.now = START
        self.deliveries, self.rooms = [], []
        self.fault = lambda delivery: None
        """Called before each delivery. It may raise."""
        self.ids = count(1)
        self.loop = asyncio.new_event_loop()
        self.start()

    def start(self):
        self.referee = Referee(self.settings, clock=lambda: self.now)
        self.service = Service(self.referee, [self])
        self.service.door_open(DOOR)

    def restart(self, **down_for):
        self.referee.close()
        self.now += timedelta(**down_for)
        self.start()

    def close(self):
        self.referee.close()
        self.loop.close()

    async def send(self, delivery):
        self.fault(delivery)
        self.deliveries.append(delivery)
        inbox = f"inbox {delivery.to.id}" if isinstance(delivery.to, Person) else None
        return Sent(delivery.replaces or f"message {next(self.ids)}", inbox)

    async def arrange(self, room: Room):
        self.fault(room)
        self.rooms.append(room)
        return room.address or f"room {next(self.ids)}"

    def settle(self):
        """In this thread: one thing happens at a time here, and handing it over is slow."""
        with patch.object(self.loop, "run_in_executor", _at_once):
            self.loop.run_until_complete(self.service.settle())

    def wait(self, **duration):
        self.now += timedelta(**duration)
        self.settle()

    def member(self, name, place=CHANNEL):
        return Member(self, Person(DOOR, name.lower(), name), place)

    def game(self, players=("Ann", "Bob"), organiser=None, place=CHANNEL, **terms):
        """Seat players on blue, red and green, with the computer on any side left."""
        members = [self.member(name, place) for name in players]
        organiser = organiser or members[0]
        lobby = self.referee.lobby
        lobby.open(Caller(organiser.person, place), NewGame(SCENARIO, **terms), SEED)
        name = self.row().name
        for member, side in zip(members, SIDES, strict=False):
            lobby.join(Caller(member.person, place, name), side)
        for side in SIDES[len(members) :]:
            lobby.seat_computer(Caller(organiser.person, place, name), side)
        self.settle()
        return members

    def turn(self, *members):
        for member in members:
            self.referee.orders.ready(Caller(member.person, member.place))
        self.settle()

    def rows(self, kind, *conditions):
        with self.referee.backend.database.read() as session:
            return list(session.exec(select(kind).where(*conditions).order_by(kind.id)))

    def row(self):
        """The newest game."""
        return self.rows(Game)[-1]

    def view(self, viewpoint):
        with self.referee.backend.read_game(self.row().id) as game:
            return game.history.view(viewpoint)

    def messages(self, to):
        return [delivery.message for delivery in self.deliveries if delivery.to == to]

    @property
    def channel(self):
        return self.messages(CHANNEL)

    @property
    def public(self):
        return "\n".join(message.text for message in self.channel)

    @property
    def status(self):
        return [message for message in self.channel if "Organiser:" in message.text][-1]


class Member:
    def __init__(self, club, person, place):
        self.club, self.person, self.place = club, person, place

    def do(self, use_case, *arguments, game=None, **options):
        """A slash command, such as `do(Deadlines.extend, "2h")`."""
        arguments = [one.person if isinstance(one, Member) else one for one in arguments]
        referee, caller = self.club.referee, Caller(self.person, self.place, game)
        groups = [referee, *vars(referee).values()]
        [group] = [one for one in groups if use_case in vars(type(one)).values()]
        answer = use_case(group, caller, *arguments, **options)
        self.club.settle()
        return answer

    def press(self, message, label):
        [action] = [one.action for one in message.buttons if one.label.startswith(label)]
        return self.do(Referee.press, action)

    def agree(self, label="Agree"):
        asked = [m for m in self.inbox if any(b.label == "Agree" for b in m.buttons)]
        return self.press(asked[-1], label)

    def dm(self, text, **fields):
        key = f"dm {next(self.club.ids)}"
        return replace(DirectMessage(self.person, key, text, self.club.now), **fields)

    def deliver(self, dm):
        """Hand in a DM, and return the first answer if there is one."""
        before = len(self.inbox)
        self.club.referee.direct_messages.receive(dm)
        self.club.settle()
        return next(iter(self.inbox[before:]), None)

    def write(self, text, **fields):
        return self.deliver(self.dm(text, **fields))

    @property
    def inbox(self):
        return self.club.messages(self.person)

    @property
    def heard(self):
        return "\n".join(message.in_full for message in self.inbox)

    @property
    def reports(self):
        return [m for m in self.inbox if any(f.data.startswith(b"plot") for f in m.files)]

    @property
    def orders(self):
        return self.do(Intelligence.status).in_full
