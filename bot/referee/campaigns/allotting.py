"""One message of a side's allotment: read against its own fleet, stored, and receipted."""

from datetime import datetime

from bot.referee import intake
from bot.referee.campaigns.keeping import campaign_at
from bot.referee.dispatches import Dispatch
from bot.referee.errors import Refusal, passing_on_refusals
from bot.referee.messages import Message, literal
from bot.referee.table import PLAYING, Table
from bot.referee.timekeeping import deadline_line
from game.core.campaign.reading import read_wishes
from renders.campaign import write_fleet, write_help, write_status
from renders.markup import join_sections


def take(table: Table, text: str, written_at: datetime | None = None) -> intake.Taken:
    seat, kept = table.as_player(), campaign_at(table)
    must_be_between_battles(table)
    if written_at and table.game.opened_at and written_at < table.game.opened_at:
        raise Refusal(
            "That was written before the last battle ended, so **I have not taken it**. "
            "`/campaign status` shows what is next."
        )
    side = str(seat.side)
    with passing_on_refusals():
        reading = read_wishes(kept.campaigner.dockyard(kept.progress, side), text)
    notes = [f"✗ {literal(line)}: {literal(why)}" for line, why in reading.refused]
    if reading.taken:
        table.as_commander()
        kept.progress.fleets[side].wishes = reading.wishes
        kept.save()
        intake.set_ready(table, seat, False)
        intake.hear_from(table, seat)
    if reading.ready and reading.refused:
        notes.append("You are not marked ready, as a line was refused. Mend it, or press Ready.")
    elif reading.ready is not None:
        intake.set_ready(table, seat, reading.ready)
    situation = kept.known_to(seat)
    body = join_sections(
        "\n".join(notes),
        write_fleet(situation.squadrons[0]) if reading.taken else "",
        write_help(situation) if reading.refused and not reading.taken else "",
    )
    footer, buttons = intake.readiness(table, seat)
    receipt = Message(f"{table.name}\n{body}".strip(), buttons=buttons).fitted(footer)
    return intake.Taken([Dispatch(receipt)], len(reading.refused))


def status(table: Table) -> Dispatch:
    kept, seat = campaign_at(table), table.own_seat
    situation = kept.known_to(seat)
    text = f"{kept.name}\n{write_status(situation)}"
    if table.game.phase == "over":
        return Dispatch(Message(text).fitted())
    if table.game.phase == "lobby":
        return Dispatch(Message(f"{text}\n\n{table.name} is waiting for players.").fitted())
    if not (table.between_battles and seat and seat.role in PLAYING):
        return Dispatch(Message(text).fitted(f"{table.name}: {deadline_line(table)}"))
    footer, buttons = intake.readiness(table, seat)
    message = Message(join_sections(text, write_help(situation)), buttons=buttons)
    return Dispatch(message.fitted(footer))


def must_be_between_battles(table: Table) -> None:
    if table.game.phase == "over":
        raise Refusal(f"{table.name} is over. `/campaign status` shows where things stand.")
    if table.game.phase == "lobby":
        raise Refusal(f"{table.name} is waiting for players.")
    if not table.between_battles:
        raise Refusal(f"{table.name} is being fought. That waits until the battle is over.")
