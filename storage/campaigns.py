"""The tables and queries of campaigns. Each battle is a game like any other."""

from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import Field, Session, col, select

from storage.rows import read_once
from storage.tables import Game, Row


class Campaign(Row, table=True):
    name: str
    key: str = Field(unique=True)
    over: bool = False
    on_table: bool = False
    """Its battles are fought on a real table, so none begins by itself."""
    format: int
    charter: bytes
    """The campaign file, the tables and the seed."""
    commitment: str
    """The hash of the charter, as posted at the start."""
    progress: bytes
    """Both sides' fleets and allotments, the results so far and the log."""


class CampaignGame(Row, table=True):
    campaign_id: int = Field(foreign_key="campaign.id", index=True)
    game_id: int = Field(foreign_key="game.id", unique=True)


_CAMPAIGN = select(Campaign).join(CampaignGame).where(CampaignGame.game_id == bindparam("game"))


def campaign_named(session: Session, key: str) -> Campaign | None:
    return session.exec(select(Campaign).where(Campaign.key == key)).first()


def campaign_with(session: Session, game_id: int) -> Campaign | None:
    return next(iter(read_once(session, CampaignGame, _CAMPAIGN, game=game_id)), None)


def games_of_campaign(session: Session, campaign_id: int) -> Sequence[Game]:
    """The last is the one being prepared or fought."""
    query = select(Game).join(CampaignGame).where(CampaignGame.campaign_id == campaign_id)
    return session.exec(query.order_by(col(Game.id))).all()
