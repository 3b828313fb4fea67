"""Whole games over real IMAP and SMTP."""

import smtplib
import ssl
from datetime import UTC, datetime
from functools import partial

import pytest

from bot.cli import main
from bot.mail.door import MailDoor
from bot.referee import NewGame, Service
from bot.settings import Settings
from game.core import registry
from tests.discord_app.club import TOY, Club, computer_orders, is_over
from tests.e2e.host import Host
from tests.mail.club import Correspondent, mail_settings
from tests.mail.servers import PASSWORD
from tests.referee.conftest import sketch
from tests.standin import until


def short_battle(limit_s):
    return registry.scenario(TOY).model_copy(update={"limit_s": limit_s})


def correspondent(name, smtp, address, now):
    """One whose mail goes by SMTP too."""
    tls = ssl.create_default_context(cafile=smtp.dovecot.ca_file)

    def post(raw):
        with smtplib.SMTP("127.0.0.1", smtp.port, "home.test") as client:
            client.starttls(context=tls)
            client.login(name, PASSWORD)
            client.sendmail(f"{name}@home.test", [address], raw.replace(b"\n", b"\r\n"))

    return Correspondent(name, smtp, address, now, post)


@pytest.mark.slow
async def test_discord_plays_mail_to_the_end_through_an_outage(smtp, monkeypatch, caplog):
    monkeypatch.setattr("bot.referee.worker.drawing.draw_plot", sketch)
    settings = mail_settings(smtp)
    doors = []

    def with_mail(referee, couriers):
        doors.append(MailDoor(Settings(_env_file=None, **settings), referee))
        service = Service(referee, [*couriers, doors[-1].courier])
        doors[-1].attach(service)
        return service

    monkeypatch.setattr("tests.discord_app.club.Service", with_mail)
    async with Club(**settings) as club:

        async def poll():
            await doors[-1].collect(club.service)
            await club.settle()

        def advice():
            with club.referee.backend.read_game(1) as table:
                return table.history.match.computer_orders(table.history.view("red"))

        lobby = club.referee.lobby
        lobby.open = partial(lobby.open, scenario=short_battle(5400))
        ann = club.person("Ann")
        bob = correspondent("Bob", smtp, settings["mail_address"], club.now)
        await ann.slash("game new", club.lounge, scenario=TOY, side="blue")
        await ann.slash("game computer", club.lounge, side="green")
        await ann.slash("mail invite", club.lounge, address=bob.address)
        await poll()
        bob.reply("accept")
        await poll()

        # Bob's orders reach the mailbox, and then both servers are down across the deadline.
        await ann.dm(computer_orders(club.referee, ann))
        bob.reply(advice() + "\nBodry: speed 7")
        smtp.dovecot.stop()
        smtp.stop()
        await club.wait(hours=30)
        assert club.turns_run == 0 and "Mail cannot be read" in caplog.text
        smtp.dovecot.start()
        await poll()
        assert club.turns_run == 1 and len(bob.reports) == 1
        smtp.start()
        await club.restart()
        club.skip(minutes=1)
        await poll()
        assert "Bodry: make 7 kt" in bob.inbox[-2] and "7 kt" in bob.reports[1]

        while not is_over(club.lounge):
            turns = club.turns_run
            await ann.dm(f"{computer_orders(club.referee, ann)}\nready")
            bob.reply(f"{advice()}\nready", bob.reports[-1])
            await poll()
            assert club.turns_run > turns or is_over(club.lounge), bob.inbox[-1]
        for door in doors:
            door.mailbox.close()

        assert len(bob.reports) > 2 and "Seed: " in bob.inbox[-1]
        assert [report.turn for report in bob.reports] == list(range(len(ann.reports)))
        assert [mail.number for mail in bob.inbox] == list(range(1, len(bob.inbox) + 1))
        assert all(r.plot.startswith(b"plot red") for r in bob.reports)
        assert not any("bluebell" in mail or "✗" in mail for mail in bob.inbox)
        for secret in (bob.inbox[0].key, bob.address, "redwing"):
            assert secret not in ann.heard + club.lounge.text + caplog.text


class NoDiscord:
    environment = {}


@pytest.mark.slow
async def test_serve_hosts_a_game_by_mail_alone(smtp, tmp_path, monkeypatch):
    settings = mail_settings(smtp) | {"mail_poll_seconds": 0.2, "workers": 0}
    lines = [f"FLAGPLOT_{name.upper()}={value}\n" for name, value in settings.items()]
    (tmp_path / ".env").write_text("".join(lines))
    host = Host(NoDiscord, tmp_path, DISCORD_TOKEN=None)
    ann = correspondent("Ann", smtp, settings["mail_address"], lambda: datetime.now(UTC))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FLAGPLOT_DATABASE_URL", host.database_url)
    with pytest.raises(SystemExit, match="0"):
        main(["mail-game", "harpoon/gulf-border", f"blue={ann.address}"])

    async def receives(words):
        await until(lambda: any(words in m for m in ann.inbox), lambda: host.log, timeout_s=90)

    async with host:
        await receives("You are invited")
        ann.reply("accept")
        await receives("You are its organiser")
        ann.reply("help", ann.reports[0])
        await receives("Halyburton: speed")
        host.process.terminate()
        assert await host.process.wait() == 0
    assert ann.reports[0].plot.startswith(b"\x89PNG") and "Halyburton" in ann.reports[0]
    assert "Traceback" not in host.log and PASSWORD not in host.log


@pytest.mark.slow
def test_a_game_in_which_everyone_is_on_mail(club):
    ann, bob, una = map(club.correspondent, ("Ann", "Bob", "Una"))
    seats = [("blue", ann.address), ("red", bob.address), ("umpire", una.address)]
    club.referee.invitations.open_game(short_battle(1200), NewGame(TOY), seats)
    club.settle()
    for player in (una, ann, bob):
        player.reply("accept")
    for player in (ann, bob):
        player.reply("ready")
    assert all("Seed: " in player.inbox[-1] for player in (ann, bob, una))
    assert "Boyky" in bob.reports[0] and "Boyky" not in ann.reports[0]
