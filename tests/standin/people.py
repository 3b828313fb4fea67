"""What a person can do in Discord: send a DM, run a command, press a button, fill in a form."""

import asyncio
import re
import time
from dataclasses import dataclass, field

from .limits import MIB, modal_inputs
from .world import LOADING, Channel, Message

COMMAND, COMPONENT, AUTOCOMPLETE, FORM = 2, 3, 4, 5
SUBCOMMAND, GROUP, USER, ATTACHMENT = 1, 2, 6, 11
PATIENCE_S = 30


async def until(found, what="the condition", timeout_s=PATIENCE_S):
    """Wait for `found()` to be true, and return it. `what` may be a function, for the failure."""
    give_up, pause_s = time.monotonic() + timeout_s, 0.0005
    while not (result := found()):
        if time.monotonic() > give_up:
            raise AssertionError(f"Gave up waiting for {what() if callable(what) else what}")
        await asyncio.sleep(pause_s)
        pause_s = min(2 * pause_s, 0.005)
    return result


@dataclass(eq=False)
class Exchange:
    """One interaction, and all that the bot answered."""

    channel: Channel
    source: Message | None = None
    started: float = field(default_factory=time.monotonic)
    acknowledged_after_s: float | None = None
    original: Message | None = None
    messages: list = field(default_factory=list)
    choices: dict | None = None
    form: dict | None = None

    @property
    def answered(self):
        spoken = any(not message.flags & LOADING for message in self.messages)
        return spoken or self.choices is not None or self.form is not None

    @property
    def message(self):
        return self.messages[0]

    @property
    def text(self):
        return "\n".join(message.text for message in self.messages)

    @property
    def private(self):
        return all(message.private for message in self.messages)


class Person:
    def __init__(self, standin, user):
        self.standin, self._world = standin, standin.world
        self.user, self.id, self.name = user, user.id, user.name
        self.dms = self._world.dm_channel(user)
        self.exchanges = []
        self._read = set()

    @property
    def inbox(self):
        return [m for m in self.dms.messages if m.author.bot and not m.flags & LOADING]

    @property
    def seen(self):
        """Every message that the bot has addressed to this person."""
        answers = [message for exchange in self.exchanges for message in exchange.messages]
        return sorted({*self.inbox, *answers}, key=lambda message: message.id)

    @property
    def heard(self):
        """The words of every DM from the bot."""
        return "\n".join(message.text for message in self.inbox)

    @property
    def reports(self):
        return [m for m in self.inbox if m.pictures and re.search(r"· Turn \d+ ·", m.content)]

    def close_dms(self, closed=True):
        (self._world.closed_dms.add if closed else self._world.closed_dms.discard)(self.id)

    def leave_server(self):
        self._world.gone.add(self.id)

    async def receives(self, words="", timeout_s=PATIENCE_S):
        """Wait for a DM with these words that no earlier call has returned."""

        def unread():
            fresh = (message for message in self.inbox if message not in self._read)
            return next((m for m in fresh if words.lower() in m.text.lower()), None)

        message = await until(unread, lambda: f"{words!r} in {self.inbox}", timeout_s)
        self._read.add(message)
        return message

    def dm_unheard(self, text="", files=None):
        """A DM that reaches only the history, as when the bot's connection is silently dead."""
        message = Message(self._world.new_id(), self.dms, self.user, text)
        message.files = [self._world.add_file(*file) for file in (files or {}).items()]
        self.dms.messages.append(message)
        return message

    async def dm(self, text="", files=None):
        """Send a DM. `files` maps names to bytes. A bot that is down hears nothing of it."""
        message = self.dm_unheard(text, files)
        await self.standin.gateway.dispatch("MESSAGE_CREATE", message.payload())
        await self.standin.settle()
        return message

    async def edit(self, message, text):
        message.content, message.edited_at = text, self._world.now()
        await self.standin.gateway.dispatch("MESSAGE_UPDATE", message.payload())
        await self.standin.settle()

    async def slash(self, command, where=None, /, **options):
        """Run a command such as "game new" in a channel, or else in the DM."""
        return await self._interact(COMMAND, self._command(command, options, where), where)

    async def complete(self, command, where=None, /, **options):
        """The suggestions (label to value) for the last option given."""
        data = self._command(command, options, where, focused=list(options)[-1])
        return (await self._interact(AUTOCOMPLETE, data, where)).choices

    async def press(self, message, label):
        matches = [c for c in message.controls if label.lower() in c.get("label", "").lower()]
        exact = [button for button in matches if button["label"] == label]
        assert matches, f"No {label!r} among {message.buttons} on {message}"
        button = (exact or matches)[0]
        assert not button.get("disabled"), f"{label!r} is disabled"
        data = {"component_type": 2, "custom_id": button["custom_id"]}
        return await self._interact(COMPONENT, data, message.channel, message)

    async def answer(self, label):
        """Press the newest button with this label that the bot has shown this person."""
        offered = [m for m in self.seen if any(b.startswith(label) for b in m.buttons)]
        assert offered, f"No {label!r} in {self.seen}"
        return await self.press(offered[-1], label)

    async def fill(self, exchange, *values):
        """Send the form that an earlier command or button opened."""
        inputs = zip(modal_inputs(exchange.form), values, strict=True)
        rows = [
            {"type": 18, "component": {"type": 4, "custom_id": item["custom_id"], "value": value}}
            for (_, item), value in inputs
        ]
        data = {"custom_id": exchange.form["custom_id"], "components": rows}
        return await self._interact(FORM, data, exchange.channel, exchange.source)

    def _command(self, command, values, where, focused=None):
        """Build the interaction from the registered definition, as Discord's client does."""
        name, *path = command.split()
        definition = top = _named(self._world.commands, name)
        in_dm = where is None or where is self.dms
        assert int(in_dm) in (top.get("contexts") or [0, 1]), f"/{name} is not offered here"
        data = level = {"id": top["id"], "name": name, "type": 1, "options": [], "resolved": {}}
        for word in path:
            definition = _named(definition["options"], word)
            level["options"].append({"name": word, "type": definition["type"], "options": []})
            level = level["options"][0]
        options = definition.get("options", [])
        missing = [o["name"] for o in options if o.get("required") and o["name"] not in values]
        assert focused or not missing, f"/{command} needs {missing}"
        for key, value in values.items():
            option = _named(options, key)
            value = self._value(option, value, data["resolved"], in_dm)
            level["options"].append(
                {"name": key, "type": option["type"], "value": value, "focused": key == focused}
            )
        return data

    def _value(self, option, value, resolved, in_dm):
        if option["type"] == USER:
            user = getattr(value, "user", value)
            resolved.setdefault("users", {})[str(user.id)] = user.payload()
            if not in_dm:
                resolved.setdefault("members", {})[str(user.id)] = user.member()
            return str(user.id)
        if option["type"] == ATTACHMENT:
            file = self._world.add_file(*value)
            resolved.setdefault("attachments", {})[str(file.id)] = file.payload()
            return str(file.id)
        allowed = [choice["value"] for choice in option.get("choices", [])]
        assert not allowed or value in allowed, f"{value!r} is not one of {allowed}"
        return value

    async def _interact(self, kind, data, where, source=None):
        world, channel = self._world, where or self.dms
        interaction_id = world.new_id()
        assert self.standin.gateway.connected, "Discord loses an interaction with an offline bot"
        exchange = world.exchanges[f"token-{interaction_id}"] = Exchange(channel, source)
        self.exchanges.append(exchange)
        event = {
            "id": str(interaction_id),
            "application_id": str(world.bot.id),
            "type": kind,
            "token": f"token-{interaction_id}",
            "version": 1,
            "attachment_size_limit": 10 * MIB,
            "data": data,
            "channel": channel.payload(),
            "channel_id": str(channel.id),
            "context": int(channel.server is None),
            "app_permissions": str(channel.bot_permissions().value),
        }
        if channel.server:
            event |= {"guild_id": str(channel.server.id), "member": self.user.member()}
        else:
            event["user"] = self.user.payload()
        if source:
            event["message"] = source.payload()
        await self.standin.gateway.dispatch("INTERACTION_CREATE", event)
        await until(lambda: exchange.acknowledged_after_s is not None, f"an answer to {data}", 4)
        await until(lambda: exchange.answered, f"a reply to {data}")
        await self.standin.settle()
        return exchange


def _named(definitions, name):
    found = next((item for item in definitions if item["name"] == name), None)
    assert found, f"No {name!r} among {[item['name'] for item in definitions]}"
    return found
