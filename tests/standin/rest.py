"""The REST half: the routes that the bot uses, with Discord's refusals."""

import json
import time
from copy import copy

from aiohttp import web

from . import limits
from .faults import Refused
from .world import DM, EPHEMERAL, LOADING, PRIVATE_THREAD, Message

API = "/api/v10"
TOKEN = "stand-in-token"
MESSAGE, THINKING, ACKNOWLEDGED, UPDATE, CHOICES, MODAL = 4, 5, 6, 7, 8, 9


def answer(data, status=200, **headers):
    # discord.py wants this exact content type, without a charset.
    headers["Content-Type"] = "application/json"
    if status == 200:  # without these discord.py sends one request at a time on each route
        headers |= {"X-Ratelimit-Limit": "50", "X-Ratelimit-Remaining": "49"}
        headers |= {"X-Ratelimit-Reset-After": "0.01"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


class Rest:
    def __init__(self, world, gateway):
        self.world, self.gateway = world, gateway
        self.faults = []
        self.requests = []  # (monotonic time, "METHOD /path", status)
        self.violations = []  # what the bot did that Discord does not allow
        self.nonce_window_s = 120
        self.serves_files = True
        self._nonces = {}

    def routes(self):
        channel, hook = API + "/channels/{channel}", API + "/webhooks/{app}/{token}"
        return [
            web.get(API + "/users/@me", self.me),
            web.get(API + "/oauth2/applications/@me", self.application),
            web.get(API + "/gateway/bot", self.find_gateway),
            web.put(API + "/applications/{app}/commands", self.put_commands),
            web.post(API + "/users/@me/channels", self.open_dm),
            web.get(channel, self.get_channel),
            web.patch(channel, self.edit_channel),
            web.get(channel + "/messages", self.history),
            web.post(channel + "/messages", self.send),
            web.patch(channel + "/messages/{message}", self.edit),
            web.post(channel + "/threads", self.open_thread),
            web.route("*", channel + "/thread-members/{user}", self.thread_member),
            web.post(API + "/interactions/{id}/{token}/callback", self.callback),
            web.post(hook, self.follow_up),
            web.patch(hook + "/messages/@original", self.edit_original),
            web.get("/attachments/{file}", self.download),
        ]

    @web.middleware
    async def middleware(self, request, handler):
        if not request.path.startswith(API):
            return await handler(request)
        line = f"{request.method} {request.path.removeprefix(API)}"
        try:
            response = await self._respond(request, handler, line)
        except Refused as refusal:
            response = answer({"code": refusal.code, "message": str(refusal)}, refusal.status)
        except (web.HTTPNotFound, web.HTTPMethodNotAllowed):
            self.violations.append(f"the stand-in has no route for {line}")
            raise
        self.requests.append((time.monotonic(), line, response.status))
        return response

    async def _respond(self, request, handler, line):
        signed = request.headers.get("Authorization") == f"Bot {TOKEN}"
        if not signed and "token" not in request.match_info:
            raise Refused(401, 0, "401: Unauthorized")
        fault = next((fault for fault in self.faults if fault.strikes(line)), None)
        if fault is None:
            return await handler(request)
        await (handler(request) if fault.done else request.read())
        if fault.status == 429:
            return answer({"retry_after": fault.retry_after, "global": False}, 429, Via="1.1 proxy")
        if fault.status == 0:
            request.transport.abort()
        raise Refused(fault.status or 500, fault.code, "Injected fault")

    def _check(self, faults):
        if found := list(faults):
            self.violations += found
            raise Refused(400, 50035, "Invalid Form Body: " + "; ".join(found))

    async def _read(self, request):
        if request.content_type == "application/json":
            return await request.json(), []
        form = await request.post()
        body = json.loads(form["payload_json"])
        described = body.get("data", body).get("attachments", [])
        alts = {f"files[{item['id']}]": item.get("description") for item in described}
        return body, [
            self.world.add_file(part.filename, part.file.read(), alts.get(name))
            for name, part in form.items()
            if name != "payload_json"
        ]

    def _channel(self, request, *needs):
        channel = self.world.channels.get(int(request.match_info["channel"]))
        if channel is None or channel.deleted:
            raise Refused(404, 10003, "Unknown Channel")
        if channel.server:
            permissions = channel.bot_permissions()
            if not channel.server.has_bot or not permissions.view_channel:
                raise Refused(403, 50001, "Missing Access")
            if not all(getattr(permissions, name) for name in needs):
                raise Refused(403, 50013, "Missing Permissions")
        return channel

    def _write(self, message, body, files, editing=False):
        self._check(limits.message_faults(body, files, editing))
        for name in ("content", "embeds", "components", "allowed_mentions", "message_reference"):
            if body.get(name) is not None:
                setattr(message, name, body[name])
        message.content = message.content.strip()
        if files or "attachments" in body:
            message.files = files
        message.flags &= ~LOADING
        self.world.written.append(copy(message))
        return message

    def _new(self, channel, flags=0):
        return Message(self.world.new_id(), channel, self.world.bot, flags=flags)

    async def me(self, request):
        return answer(self.world.bot.payload())

    async def application(self, request):
        return answer(
            {
                "id": str(self.world.bot.id),
                "name": "Flagplot",
                "description": "",
                "icon": None,
                "bot_public": False,
                "bot_require_code_grant": False,
                "owner": self.world.owner.payload(),
                "verify_key": "",
            }
        )

    async def find_gateway(self, request):
        return answer({"url": self.world.gateway_url, "shards": 1, "session_start_limit": {}})

    async def put_commands(self, request):
        commands = await request.json()
        self._check(fault for command in commands for fault in limits.command_faults(command))
        ids = {"application_id": str(self.world.bot.id), "version": "1"}
        self.world.commands = [c | ids | {"id": str(self.world.new_id())} for c in commands]
        return answer(self.world.commands)

    async def open_dm(self, request):
        user = self.world.users.get(int((await request.json())["recipient_id"]))
        if user is None:
            raise Refused(400, 50033, "Invalid Recipient(s)")
        return answer(self.world.dm_channel(user).payload())

    async def get_channel(self, request):
        return answer(self._channel(request).payload())

    async def edit_channel(self, request):
        channel = self._channel(request)
        channel.archived = (await request.json()).get("archived", channel.archived)
        return answer(channel.payload())

    async def history(self, request):
        messages = self._channel(request, "read_message_history").messages
        limit = int(request.query.get("limit", 50))
        if "after" in request.query:
            page = [m for m in messages if m.id > int(request.query["after"])][:limit]
        else:
            before = int(request.query.get("before", 2**63))
            page = [m for m in messages if m.id < before][-limit:]
        return answer([message.payload() for message in reversed(page)])

    async def send(self, request):
        body, files = await self._read(request)
        channel = self._channel(request)
        if channel.type == DM and channel.recipient.id in self.world.gone:
            raise Refused(403, 50278, "Cannot send messages to this user: no mutual guilds")
        if channel.type == DM and channel.recipient.id in self.world.closed_dms:
            raise Refused(403, 50007, "Cannot send messages to this user")
        needs = ["send_messages_in_threads" if channel.parent else "send_messages"]
        self._channel(request, *needs, *(["attach_files"] if files else []))
        nonce = str(body.get("nonce"))
        first, sent_at = self._nonces.get(nonce, (None, 0))
        if body.get("enforce_nonce") and first and time.monotonic() - sent_at < self.nonce_window_s:
            return answer(first.payload())
        message = self._write(self._new(channel), body, files)
        self._nonces[nonce] = message, time.monotonic()
        channel.archived = False
        channel.messages.append(message)
        if channel.type == PRIVATE_THREAD:
            channel.members |= message.pinged
        await self.gateway.dispatch("MESSAGE_CREATE", message.payload())
        return answer(message.payload())

    async def edit(self, request):
        body, files = await self._read(request)
        channel, wanted = self._channel(request), int(request.match_info["message"])
        message = next((m for m in channel.messages if m.id == wanted), None)
        if message is None:
            raise Refused(404, 10008, "Unknown Message")
        if channel.archived:
            raise Refused(400, 50083, "Thread is archived")
        self._write(message, body, files, editing=True).edited_at = self.world.now()
        await self.gateway.dispatch("MESSAGE_UPDATE", message.payload())
        return answer(message.payload())

    async def open_thread(self, request):
        body = await request.json()
        parent = self._channel(request, "create_private_threads")
        if parent.type != 0:
            raise Refused(400, 50024, "Cannot execute action on this channel type")
        self._check(["a thread's name is over 100 characters"] * (len(body["name"]) > 100))
        thread = self.world.add_channel(
            body["type"],
            name=body["name"],
            server=parent.server,
            parent=parent,
            invitable=body.get("invitable", True),
        )
        await self.gateway.dispatch("THREAD_CREATE", thread.payload())
        return answer(thread.payload())

    async def thread_member(self, request):
        thread, user_id = self._channel(request), int(request.match_info["user"])
        if thread.archived:
            raise Refused(400, 50083, "Thread is archived")
        (thread.members.add if request.method == "PUT" else thread.members.discard)(user_id)
        return web.Response(status=204)

    async def download(self, request):
        file = self.serves_files and self.world.files.get(int(request.match_info["file"]))
        return web.Response(body=file.data) if file else web.Response(status=404)

    def _exchange(self, request):
        return self.world.exchanges[request.match_info["token"]]

    def _show(self, exchange, message):
        exchange.messages.append(message)
        if not message.flags & EPHEMERAL:
            exchange.channel.messages.append(message)
        return message

    async def callback(self, request):
        exchange = self._exchange(request)
        body, files = await self._read(request)
        kind, data = body["type"], body.get("data") or {}
        if exchange.acknowledged_after_s is not None:
            self.violations.append("an interaction was answered twice")
            raise Refused(400, 40060, "Interaction has already been acknowledged.")
        if (waited_s := time.monotonic() - exchange.started) > 3:
            raise Refused(404, 10062, "Unknown interaction")
        flags = data.get("flags", 0) & EPHEMERAL
        if kind == MESSAGE:
            message = self._write(self._new(exchange.channel, flags), data, files)
            exchange.original = self._show(exchange, message)
        elif kind == THINKING:
            exchange.original = self._show(exchange, self._new(exchange.channel, flags | LOADING))
        elif kind in (ACKNOWLEDGED, UPDATE):
            exchange.original = exchange.source
            if kind == UPDATE:
                exchange.messages.append(self._write(exchange.source, data, files, editing=True))
        elif kind == CHOICES:
            self._check(limits.choice_faults(data["choices"]))
            exchange.choices = {choice["name"]: choice["value"] for choice in data["choices"]}
        elif kind == MODAL:
            self._check(limits.modal_faults(data))
            exchange.form = data
        exchange.acknowledged_after_s = waited_s
        return answer({"interaction": {"id": request.match_info["id"], "type": kind}})

    async def follow_up(self, request):
        exchange = self._exchange(request)
        body, files = await self._read(request)
        if exchange.acknowledged_after_s is None:
            raise Refused(404, 10015, "Unknown Webhook")
        if exchange.original and exchange.original.flags & LOADING:
            # The first follow-up takes the place of "thinking", and keeps its visibility.
            return answer(self._write(exchange.original, body, files).payload())
        message = self._new(exchange.channel, body.get("flags", 0) & EPHEMERAL)
        return answer(self._show(exchange, self._write(message, body, files)).payload())

    async def edit_original(self, request):
        exchange = self._exchange(request)
        body, files = await self._read(request)
        message = self._write(exchange.original, body, files, editing=True)
        if message not in exchange.messages:
            exchange.messages.append(message)
        return answer(message.payload())
