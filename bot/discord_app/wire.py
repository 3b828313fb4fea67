"""The referee's people, places and messages, in discord.py's terms."""

import io
import re
from dataclasses import replace
from typing import Any

import discord

from bot.discord_app.components import actions_in, embeds_of, view_of
from bot.discord_app.error_codes import ErrorCode
from bot.referee import Message, Person, amended, mark_of

DOOR = "discord"

FILES_REFUSED: dict[int, str] = {
    ErrorCode.UPLOADS_LIMITED: "Discord has limited uploads in this server",
    ErrorCode.REQUEST_TOO_LARGE: "it is too large for Discord",
    ErrorCode.MISSING_PERMISSIONS: "I need **Attach Files** in this channel's permissions",
}
"""Why a message may go through without its files. Each fits in the room that MAX_TEXT leaves."""

MAX_CONTENT = 2000
_CODE_OR_LINK = re.compile(
    r"""```.*?```|`[^`]*`|<http[^\s>]*>|(https?://(?:\([^\s<>()]*\)|[^\s<>()])+(?<![.,:;"'*]))""",
    re.S,
)
_MENTIONS = re.compile(r"\A(?:<@\d+> )*<@\d+>\n")


def person_of(user: discord.abc.User) -> Person:
    return Person(DOOR, str(user.id), user.display_name)


def parts_of(posted: discord.Message) -> list[discord.Message | discord.MessageSnapshot]:
    """A forwarded message is empty itself: its words and files are in a snapshot."""
    return [posted, *posted.message_snapshots]


def content_of(message: Message) -> str:
    """The text, after as many of its mentions as there is room for."""
    content = message.text
    for person in reversed(message.mentions):
        mention = f"<@{person.id}>" + ("\n" if content == message.text else " ")
        if person.door == DOOR and len(mention + content) <= MAX_CONTENT:
            content = mention + content
    return content


def without_previews(text: str) -> str:
    """Discord fetches a bare link to show what is there. An edited reply has no flag for this."""
    return _CODE_OR_LINK.sub(lambda found: f"<{found[1]}>" if found[1] else found[0], text)


def ready_to_post(message: Message) -> Message:
    """The flag that stops links' previews would hide cards too, so their links are wrapped."""
    return (
        replace(message, text=without_previews(message.text)).fitted() if message.cards else message
    )


def post_arguments(message: Message) -> dict[str, Any]:
    return arguments(ready_to_post(message)) | {"suppress_embeds": not message.cards}


def with_less(message: Message, code: int) -> Message | None:
    """What might go through after this refusal."""
    if message.cards and code == ErrorCode.MISSING_PERMISSIONS:
        return message.without_cards()
    return without_files(message, code) if message.files and code in FILES_REFUSED else None


def without_files(message: Message, code: int) -> Message:
    note = f"-# The attachment is missing: {FILES_REFUSED[code]}."
    return replace(message, text=f"{message.text}\n{note}", files=())


def mark_of_posted(posted: discord.Message) -> str:
    """One of the `marks` of the message from which this was made."""
    text = _MENTIONS.sub("", posted.content)
    is_amended = posted.edited_at or amended(text, "") != text.strip()
    return mark_of(text, len(posted.attachments), None if is_amended else actions_in(posted))


def arguments(message: Message) -> dict[str, Any]:
    """What `send` takes. Files are read once, so build these afresh for each attempt."""
    pinged = [discord.Object(int(p.id)) for p in message.mentions if p.door == DOOR]
    return {
        "content": content_of(message),
        "files": [
            discord.File(io.BytesIO(file.data), file.name, description=file.alt[:1024] or None)
            for file in message.files
        ],
        "embeds": embeds_of(message),
        "view": view_of(message.buttons, message.menus),
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=False, replied_user=False, users=pinged
        ),
    }


def edit_arguments(message: Message) -> dict[str, Any]:
    """What an edit takes, to replace all that a message holds."""
    changes = arguments(message)
    files = changes.pop("files")
    return changes if message.keeps_files else changes | {"attachments": files}
