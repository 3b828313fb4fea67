"""From a campaign's lobby to its first allotment, and from an allotment to its battle."""

from bot.referee.campaigns.interlude import open_interlude
from bot.referee.campaigns.keeping import Kept, campaign_of
from bot.referee.endings import end_game
from bot.referee.messages import literal
from bot.referee.posts import announce, tell
from bot.referee.record import Record, pack_setup
from bot.referee.table import Table
from game.core.view import Outcome


def clear_to_begin(table: Table) -> bool:
    """Whether a game's first turn can open now. A campaign's must first be allotted and set up."""
    kept, game = campaign_of(table), table.game
    if kept is None:
        return True
    if not table.between_battles:
        announce(
            table,
            f"{kept.name} has begun. Results, seeds and debriefs stay sealed until it ends.\n"
            f"-# Its file and dice are sealed: `{kept.row.commitment}`",
        )
        open_interlude(table, kept)
        return False
    for seat in table.players:
        if not (seat.answered or table.is_local) and kept.progress.fleets[str(seat.side)].ships:
            tell(table, [seat], "I had nothing from you, so the allotment went as it stood.")
    told = len(kept.progress.log)
    setup = kept.campaigner.sail(kept.progress)
    kept.save()
    announce_log(table, kept, told)
    if setup is None:
        move_on(table, kept)
        return False
    game.setup, game.commitment = pack_setup(table.session, setup), setup.commitment()
    game.scenario, game.title = setup.scenario.id, setup.scenario.title
    table.record = Record(table.session, game)
    return True


def announce_log(table: Table, kept: Kept, start: int) -> None:
    """The log's public lines, from `start` on."""
    lines = [line for line in kept.progress.log[start:] if line.side is None]
    if text := "\n".join(literal(f"{line.battle}: {line.text}") for line in lines):
        announce(table, text, to_players=True)


def move_on(table: Table, kept: Kept) -> None:
    """A battle is past without having been fought here, so its game serves for the next."""
    if kept.progress.over:
        end_game(table, Outcome(summary="The campaign has run its course.", grades={}))
    else:
        open_interlude(table, kept)
