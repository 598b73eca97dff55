"""`Workshop`, the requests with which a client has a server run people's code."""

import asyncio
import base64
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import msgspec

from fowlplay_client.library.connection import Connection
from fowlplay_protocol import requests, workshop
from fowlplay_protocol.duel import Level
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.programs import Output, Program
from fowlplay_protocol.replies import ExportPage, ServerInfo

T = TypeVar("T")

_ENVELOPE_BYTES = 400  # of a message, beside its text
_RESTARTS = 3
_PATIENCE_SECONDS = 120


class Workshop:
    """One player's code on one server. `secret` is that of this machine's own server, if it is."""

    def __init__(self, connection: Connection, secret: str | None) -> None:
        self._connection, self._key = connection, secret
        self._uploading = asyncio.Lock()  # a connection has one upload at a time
        self._piece_bytes = 0

    async def drafts(self) -> workshop.Workshop:
        """Returns the player's drafts. It also starts the sandbox's build, if that is needed."""
        return await self._connection.request(requests.AskWorkshop(self._key), workshop.Workshop)

    async def save(self, kind: workshop.Kind, text: str, revision: int) -> int:
        """Saves a draft in place of that revision, and returns the new one."""
        last = partial(requests.SaveDraft, kind, revision, key=self._key)
        return (await self._upload(text, last, workshop.SavedDraft)).revision

    async def check_breed(self, rules: str = "fuse") -> workshop.Checked:
        return await self._ask(requests.CheckBreed(rules, self._key), workshop.Checked)

    async def run(
        self,
        level: Level | None = "normal",
        *,
        by_hand: bool = False,
        tournament: str | None = None,
        rival: str | None = None,
    ) -> workshop.Ran:
        """Opens a duel of the drafts against a level, a `rival` entry, or else their own bot."""
        request = requests.Run(None if rival else level, by_hand, tournament, rival, self._key)
        return await self._ask(request, workshop.Ran)

    async def output(self, code: str) -> list[Output]:
        """Returns what the code that this player may read has printed in a duel, and its faults."""
        outputs, page = [], workshop.OutputPage([], 0)
        while page.next is not None:
            page = await self._ask(requests.AskOutput(code, page.next), workshop.OutputPage)
            outputs += page.outputs
        return outputs

    async def enter(
        self, code: str, *, breed: str | None = None, by_hand: bool = False
    ) -> workshop.Checked:
        """Enters a copy of the drafts in a tournament. `breed` is one of the server's instead."""
        return await self._ask(requests.Enter(code, breed, by_hand, self._key), workshop.Checked)

    async def enter_for(
        self, code: str, name: str, bot: Program, breed: Program | str = "plain"
    ) -> workshop.Checked:
        """As a tournament's host, enters a pupil's programs, or updates the entry of that name."""
        own, named = (None, breed) if isinstance(breed, str) else (await self._put(breed), None)
        request = requests.EnterFor(code, name, await self._put(bot), own, named, self._key)
        return await self._ask(request, workshop.Checked)

    async def open_to_guests(self, code: str) -> None:
        """Turns the workshop of this machine's own server on for as long as a tournament lasts."""
        await self._ask(requests.OpenWorkshop(code, self._key or ""), dict)

    async def entries(self, code: str) -> bytes:
        """As a tournament's host, returns a zip of its entries, laid out as a class folder."""
        texts, page = [], ExportPage("", 0)
        while page.next is not None:
            page = await self._ask(requests.AskEntries(code, page.next), ExportPage)
            texts.append(page.text)
        return base64.b64decode("".join(texts))

    async def _put(self, program: Program) -> str:
        text = base64.b64encode(msgspec.msgpack.encode(program)).decode()
        last = partial(requests.PutProgram, key=self._key)
        return (await self._upload(text, last, workshop.StoredProgram)).version

    async def _upload(
        self, text: str, last: Callable[[str, int], requests.Request], reply: type[T]
    ) -> T:
        """Sends a text in as many messages as it needs. A reconnect loses them, so it restarts."""
        if not self._piece_bytes:
            info = await self._connection.request(requests.Info(), ServerInfo)
            self._piece_bytes = int(info.limits["message_bytes"]) - _ENVELOPE_BYTES
        size = self._piece_bytes // (1 if text.isascii() else 4)
        *pieces, end = [text[at : at + size] for at in range(0, len(text) or 1, size)]
        async with self._uploading:
            restarts = _RESTARTS if pieces else 0
            while True:
                try:
                    for part, piece in enumerate(pieces):
                        await self._ask(requests.Upload(piece, part, self._key), dict)
                    return await self._ask(last(end, len(pieces)), reply)
                except Refusal as refusal:
                    if refusal.code != Code.STALE or not restarts:
                        raise
                    restarts -= 1

    async def _ask(self, request: requests.Request, reply: type[T]) -> T:
        """Waits for the player's share, and for a sandbox that is being built or is busy."""
        waited = 0.0
        while True:
            try:
                return await self._connection.request(request, reply)
            except Refusal as refusal:
                is_passing = refusal.code in (Code.UNAVAILABLE, Code.RATE_LIMITED)
                if not is_passing or waited >= _PATIENCE_SECONDS:
                    raise
                pause = 0.05 if refusal.limit == "trial" else 1  # which goes on only while we ask
            await asyncio.sleep(pause)
            waited += pause
