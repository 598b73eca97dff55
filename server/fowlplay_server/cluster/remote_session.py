"""The owner's end of a request from another node. It gets the same answer as one of our own."""

from contextlib import AbstractAsyncContextManager

from msgspec import Struct

from fowlplay_protocol import codec
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.replies import Snapshot
from fowlplay_server.cluster import messages
from fowlplay_server.cluster.rpc import Reply
from fowlplay_server.cluster.audience import RemoteSocket
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.net.handlers import ANSWERS, as_refusal
from fowlplay_server.net.errands import Errands
from fowlplay_server.net.service import Service
from fowlplay_server.net.session import Session
from fowlplay_server.storage.store import Elsewhere, InDoubt, NoLease, Overtaken


class Guest(Session):
    """Stands in for a session, for one request. Its own node has vetted the room's code."""

    line: RemoteSocket

    def __init__(self, service: Service, line: RemoteSocket, command: messages.Command) -> None:
        super().__init__(service, command.address, line)
        self.player, self.too_fast = command.player, command.too_fast
        self._command = command

    def enter(self, text: str) -> AbstractAsyncContextManager[LiveRoom]:
        return self.manager.enter(text)

    def has_space_for(self, code: str | None) -> bool:
        return self._command.has_space

    def ok(self, reply: Struct | None = None, more_to_come: bool = False) -> None:
        follows = None
        if isinstance(reply, Snapshot):
            follows = reply.room, reply.seq, self.manager.has_ended(reply.room)
        self._answer(messages.Done(codec.encode_ok(self._command.id, reply), follows))

    def refuse(self, refusal: Refusal) -> None:
        self._answer(messages.Refused(refusal.code, refusal.message, refusal.limit))

    def _answer(self, message: messages.Message) -> None:
        if not self._answered:
            self._answered = True
            self.line.reply(message)

    async def be_served(self) -> None:
        request = self._command.request
        try:
            await ANSWERS[type(request)](self, request)
        except Elsewhere as elsewhere:
            self._answer(messages.Moved(in_doubt=False, room=elsewhere.code))
        except (NoLease, Overtaken, InDoubt) as error:
            self._answer(messages.Moved(in_doubt=isinstance(error, InDoubt)))
        except Exception as error:
            self.refuse(as_refusal(error, self))


def serve_guest(service: Service, node: int, command: messages.Command, reply: Reply) -> None:
    line = RemoteSocket(node, command.session, command.free_bytes, reply)
    Errands().add(Guest(service, line, command).be_served())
