"""The host's settings, from the environment and from `.env` in the working directory."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any, Literal, Self

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.env_file import PREFIX, read_settings
from game.core.errors import Refusal


def default_database_url() -> str:
    return f"sqlite:///{user_data_path('flagplot', appauthor=False) / 'flagplot.db'}"


class Settings(BaseSettings):
    """Every field is documented in `.env.example`."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        extra="ignore",
        populate_by_name=True,
    )

    discord_token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN")
    discord_api: str | None = None
    discord_gateway: str | None = None
    discord_shards: int = Field(default=1, ge=1, le=64)
    mail_address: str | None = None
    mail_user: str | None = None
    mail_password: SecretStr | None = None
    mail_imap: str | None = None
    mail_smtp: str | None = None
    mail_ca_file: str | None = None
    mail_oauth_client_id: str | None = None
    mail_oauth_url: str = "https://login.microsoftonline.com/common/oauth2/v2.0"
    mail_token_file: str | None = None
    mail_poll_seconds: float = Field(default=30, gt=0)
    web_url: str | None = None
    web_bind: str = "127.0.0.1"
    web_port: int = Field(default=8138, ge=1, le=65_535)
    database_url: str = Field(default_factory=default_database_url, repr=False)
    workers: int = Field(default=1, ge=0, le=64)
    turn_limit_seconds: float = Field(default=120, gt=0, le=86_400)
    check_limit_seconds: float = Field(default=8, gt=0, le=3600)
    take_back_seconds: float = Field(default=60, ge=0)
    send_gap_seconds: float = Field(default=0.022, ge=0)
    poll_seconds: float = Field(default=15, gt=0)
    lease_seconds: float = Field(default=20, ge=1)
    outage_minutes: float = Field(default=15, ge=0)
    commands_a_minute: int = Field(default=60, ge=0)
    games_per_server: int = Field(default=100, ge=1)
    games_per_organiser: int = Field(default=25, ge=1)
    photo_mb_per_server: float = Field(default=200, ge=0)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @classmethod
    def load(cls, path: Path = Path(".env")) -> Self:
        fields = {PREFIX + name.upper(): name for name in cls.model_fields}
        fields["DISCORD_TOKEN"] = "discord_token"
        values: dict[str, Any] = read_settings(path, os.environ, fields)
        if "${" in values.get(f"{PREFIX}DATABASE_URL", ""):
            raise Refusal(f"{PREFIX}DATABASE_URL: ${{…}} is not filled in. Write it out in full.")
        try:
            return cls(**{fields[name]: values[name] for name in fields if name in values})
        except ValidationError as error:
            faults = [f"{PREFIX}{str(e['loc'][0]).upper()}: {e['msg']}." for e in error.errors()]
            raise Refusal("\n".join(faults)) from None

    @property
    def outage(self) -> timedelta:
        return timedelta(minutes=self.outage_minutes)

    @field_validator("web_url")
    @classmethod
    def _as_browsers_write_it(cls, typed: str | None) -> str | None:
        if typed is None:
            return None
        url = HttpUrl(typed.strip())
        if url.query or url.fragment or url.username or len(str(url)) > 300:
            raise ValueError("give only the site and any folder, as in https://chart.example.org")
        if url.scheme == "http" and url.host not in ("localhost", "127.0.0.1", "[::1]"):
            raise ValueError("it must begin https://, as a link to the chart room is a seat's key")
        return str(url).removesuffix("/") + "/"

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, level: object) -> object:
        return level.upper() if isinstance(level, str) else level
