"""People with mail programs, and the referee's test club with a real mail door added."""

import html
import re
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import make_msgid
from urllib.parse import parse_qs, urlsplit

from bot.mail.door import MailDoor
from bot.referee import Caller, NewGame, Service
from tests.mail.servers import PASSWORD
from tests.referee.club import CHANNEL, DOOR, SCENARIO, SEED, Club


def mail_settings(smtp):
    """For a mailbox that nobody has used yet."""
    dovecot = smtp.dovecot
    return {
        "mail_address": dovecot.new_address(),
        "mail_password": PASSWORD,
        "mail_imap": f"127.0.0.1:{dovecot.port}",
        "mail_smtp": f"smtp://127.0.0.1:{smtp.port}",
        "mail_ca_file": str(dovecot.ca_file),
    }


class Received:
    def __init__(self, raw):
        self.raw = raw
        self.mail = message_from_bytes(raw, policy=policy.default)
        self.text = self.mail.get_body(["plain"]).get_content().replace("\r\n", "\n")
        self.html = self.mail.get_body(["html"]).get_content()
        self.key = re.search(r"fp-([a-z2-7]{16})", self.mail["Subject"])[1]
        self.number = int(re.match(r"Flagplot mail (\d+)", self.text)[1])
        report = re.match(r".*report of turn (\d+)", self.text)
        self.turn = int(report[1]) if report else None

    @property
    def pictures(self):
        return [part for part in self.mail.walk() if part.get_content_maintype() == "image"]

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return self.text


class Correspondent:
    """`post` puts a mail's bytes on their way, and `now` is this person's clock."""

    def __init__(self, name, smtp, referee_address, now, post):
        self.name, self.address = name, f"{name.lower()}@home.test"
        self.smtp, self.referee_address, self.now, self.post = smtp, referee_address, now, post
        self._read = []

    @property
    def inbox(self):
        self._read += map(Received, self.smtp.inboxes[self.address][len(self._read) :])
        return list(self._read)

    @property
    def reports(self):
        return [mail for mail in self.inbox if mail.turn is not None]

    def fresh(self, text, subject, **headers):
        mail = EmailMessage()
        usual = {
            "From": f"{self.name} Example <{self.address}>",
            "To": self.referee_address,
            "Subject": subject,
            "Date": self.now(),
            "Message_ID": make_msgid(domain="home.test"),
        }
        for name, value in (usual | headers).items():
            if value is not None:
                mail[name.replace("_", "-")] = value
        mail.set_content(text)
        return mail

    def draft(self, text, to=None, **headers):
        """A reply as most clients write it: above the whole of the quoted mail."""
        to = to or self.inbox[-1]
        quote = "\n".join(f"> {line}" for line in to.text.splitlines())
        intro = f"On Mon, 1 Mar 2027 at 19:00, Flagplot <{self.referee_address}> wrote:"
        thread = {
            "In_Reply_To": to.mail["Message-ID"],
            "References": f"{to.mail['References']} {to.mail['Message-ID']}",
        }
        subject = headers.pop("Subject", f"Re: {to.mail['Subject']}")
        return self.fresh(f"{text}\n\n{intro}\n{quote}\n", subject, **thread | headers)

    def send(self, mail):
        """Returns the first answer, if there is one."""
        before = len(self.inbox)
        self.post(mail.as_bytes())
        return next(iter(self.inbox[before:]), None)

    def reply(self, text, to=None, **headers):
        return self.send(self.draft(text, to, **headers))

    def tap(self, mail, label):
        """Follow a button's link, and send what it opens."""
        link = re.search(rf'href="([^"]+)"[^>]*>{label}', mail.html)[1]
        fields = parse_qs(urlsplit(html.unescape(link)).query)
        return self.send(self.fresh(fields["body"][0], fields["subject"][0]))


class MailClub(Club):
    def __init__(self, url, smtp):
        self.smtp, self.mail_door = smtp, None
        super().__init__(url, **mail_settings(smtp))

    def start(self):
        super().start()
        if self.mail_door:
            self.mail_door.mailbox.close()
        self.mail_door = MailDoor(self.settings, self.referee)
        self.service = Service(self.referee, [self, self.mail_door.courier])
        self.service.door_open(DOOR)
        self.mail_door.attach(self.service)
        self.poll()

    def close(self):
        self.mail_door.mailbox.close()
        super().close()

    def poll(self):
        self.loop.run_until_complete(self.mail_door.collect(self.service))
        self.settle()

    def drop(self, raw, folder=""):
        """Put a mail in the referee's mailbox, unread."""
        self.smtp.dovecot.deliver(self.settings.mail_address, raw, folder)

    def correspondent(self, name):
        def post(raw):
            self.drop(raw)
            self.poll()

        return Correspondent(name, self.smtp, self.settings.mail_address, lambda: self.now, post)

    def lobby(self, **terms):
        """Ann has Red through the test door, the computer has Green, and Blue is free."""
        ann = self.member("Ann")
        wanted = NewGame(SCENARIO, side="red", **terms)
        self.referee.lobby.open(Caller(ann.person, CHANNEL), wanted, SEED)
        ann.do("lobby.seat_computer", "green", game=self.row().name)
        return ann

    def mixed_game(self, **terms):
        ann, bob = self.lobby(**terms), self.correspondent("Bob")
        ann.do("invitations.invite", bob.address, game=self.row().name)
        bob.reply("accept")
        return ann, bob
