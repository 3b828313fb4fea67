"""Three ways to play a script against a failing bot: by DM, by tapping and by mail.

A player knows only what has reached them, and carries on whether or not the bot is there.
"""

import asyncio
import re
from collections import Counter
from datetime import UTC, datetime

from bot.referee import Person
from tests.mail.club import Correspondent
from tests.standin.components import BUTTON, SELECT

CROSSED = "I have not taken"
TAPPED_ORDERS = 2


async def once(found):
    while not (result := found()):
        await asyncio.sleep(0.05)
    return result


def is_answer(text):
    return bool(
        re.search(rf"(?m)^\W*Orders for turn \d+\b(?! are due)|You are ready|{CROSSED}", text)
    )


class Player:
    def __init__(self, person):
        self.person = person
        self.script = []
        """What to do in each turn, before any Ready."""
        self.tally = Counter()

    @property
    def reports(self):
        return self.person.reports

    async def join(self, referee, caller, side):
        referee.lobby.join(caller, side)


class OnDiscord(Player):
    @property
    def known_as(self):
        return Person("discord", str(self.person.id), self.person.name)

    @property
    def delivered(self):
        """What the outbox has sent, and not what a tap brought."""
        tapped = {one.original for one in self.person.exchanges if one.original is not one.source}
        return [message for message in self.person.inbox if message not in tapped]

    def audit(self, side, turns):
        plots = [report.pictures[0].name for report in self.reports]
        assert plots == [f"plot-{side}-turn-{n}.png" for n in range(turns)], plots


class Writer(Player):
    """Sends the computer's orders: the first line, and then the rest."""

    def rehearse(self, referee, caller, typed):
        first, _, rest = typed.strip().partition("\n")
        self.script.append([text for text in (first, rest) if text])
        for text in self.script[-1]:
            referee.orders.submit(caller, text)

    async def play(self, orders, ready, dice):
        first, *rest = orders + ["ready"] * ready
        # If the bot cannot tell that its report arrived, it asks whether orders still stand.
        while True:
            await asyncio.sleep(dice.uniform(0.01, 0.5))
            await once(lambda: len(self.answers) >= len(self.sent))
            await self.send(first)
            await once(lambda: len(self.answers) >= len(self.sent))
            if CROSSED not in self.answers[-1]:
                break
            self.tally["orders asked about and sent again"] += 1
        for text in rest:
            await asyncio.sleep(dice.uniform(0, 0.2))
            await self.send(text)


class ByDM(Writer, OnDiscord):
    def __init__(self, person):
        super().__init__(person)
        self.sent = []

    @property
    def answers(self):
        return [m.text for m in self.person.inbox if is_answer(m.text) and m not in self.reports]

    async def send(self, text):
        self.sent.append(await self.person.dm(text))
        self.tally["DMs"] += 1

    def audit(self, side, turns):
        super().audit(side, turns)
        assert len(self.answers) == len(self.sent), "each DM has one answer"


class ByMail(Writer):
    def __init__(self, name, smtp, address):
        def post(raw):
            smtp.dovecot.deliver(address, raw)
            self.replies += 1

        super().__init__(Correspondent(name, smtp, address, lambda: datetime.now(UTC), post))
        self.sent, self.replies = [], 0

    @property
    def delivered(self):
        """As a mail program shows them, which is once for each Message-ID."""
        return list({mail.mail["Message-ID"]: mail for mail in self.person.inbox}.values())

    @property
    def reports(self):
        return [mail for mail in self.delivered if mail.turn is not None]

    @property
    def answers(self):
        after_joining = (m for m in self.delivered if m.number > self.reports[0].number)
        return [mail.text for mail in after_joining if mail.turn is None and is_answer(mail.text)]

    async def join(self, referee, organiser, side):
        referee.invitations.invite(organiser, self.person.address, side)
        await once(lambda: self.delivered)
        self.person.reply("accept")

    async def send(self, text):
        self.sent.append(self.person.draft(text, to=self.reports[-1]))
        self.person.send(self.sent[-1])
        self.tally["mails of orders"] += 1

    def audit(self, side, turns):
        assert [report.turn for report in self.reports] == list(range(turns))
        assert [m.number for m in self.delivered] == list(range(1, len(self.delivered) + 1))
        assert len(self.answers) == len(self.sent), "each mail has one answer"
        self.tally["mails resent under one Message-ID"] = len(self.person.inbox) - len(
            self.delivered
        )


class ByTapping(OnDiscord):
    """Gives a unit some of its likeliest orders, or buys. A tap that fails is tried again."""

    unanswered = False

    def rehearse(self, referee, caller, _typed):
        labels, panel = [], referee.panel.open(caller)

        def tap(button):
            labels.append(button.label)
            return referee.press(caller, button.action)

        if panel.menus[-1].prompt.startswith("Unit"):
            panel = tap(panel.menus[-1].options[0])
        for place in range(TAPPED_ORDERS):
            if not (panel.menus[-1].prompt.startswith("Order") and panel.menus[-1].options[place:]):
                break
            button = panel.menus[-1].options[place]
            while button.action.startswith("show:"):
                values = tap(button)
                button = (values.menus[-1].options if values.menus else values.buttons)[0]
            panel = tap(button)
        self.script.append(labels if "You could have typed" in panel.text else [])

    async def play(self, labels, ready, dice):
        report = self.reports[-1]
        panel = await self._tap(report, "Orders", dice)
        for label in labels:
            await self._tap(panel, label, dice)
        if ready:
            await self._tap(report, "Ready", dice)

    async def _tap(self, message, label, dice):
        control, details = _control(message, label)
        gateway, exchanges = self.person.standin.gateway, self.person.exchanges
        while True:
            await asyncio.sleep(dice.uniform(0.01, 0.1))
            await once(lambda: gateway.connected)
            before, logins = len(exchanges), len(gateway.identifies)
            tapping = asyncio.create_task(self.person._use(message, control, **details))
            self.unanswered = True
            while not tapping.done() and gateway.connected and len(gateway.identifies) == logins:
                await asyncio.sleep(0.01)
            tapping.cancel()
            await asyncio.gather(tapping, return_exceptions=True)
            self.unanswered = False
            self.tally["taps"] += 1
            if exchanges[before:] and exchanges[-1].answered:
                assert not re.search("went wrong|cannot use my records", exchanges[-1].text)
                return exchanges[-1].message
            self.tally["taps unanswered and tried again"] += 1


def _control(message, label):
    """The lowest of that name, and what to send with it."""
    for control in reversed(message.controls):
        if control["type"] == BUTTON and control.get("label") == label:
            return control, {}
        for option in control["options"] if control["type"] == SELECT else ():
            if option["label"] == label:
                return control, {"values": [option["value"]]}
    raise AssertionError(f"No {label!r} in {message.text}: {message.controls}")
