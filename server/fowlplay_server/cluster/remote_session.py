"""The owner's end of a request from another node. It goes to the same handler as a local one."""

from contextlib import AbstractAsyncContextManager

from fowlplay_protocol import codec
from fowlplay_protocol.replies import Snapshot
from fowlplay_server.cluster import messages
from fowlplay_server.cluster.audience import RemoteSocket
from fowlplay_server.cluster.rpc import Respond
from fowlplay_server.net.dispatcher import as_refusal
from fowlplay_server.net.service import Service
from fowlplay_server.net.session import Context, Session
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.storage.store import InDoubt, NoLease, NotOwner, WriteConflict


class RemoteSession(Session):
    """Stands in for another node's session, for one request. That node has checked its rate."""

    def __init__(self, context: Context, node: int, command: messages.Command) -> None:
        socket = RemoteSocket(node, command.session, command.free_bytes, command.lag)
        super().__init__(context, command.address, socket)
        self.player, self._has_space = command.player, command.has_space
        self.payer.identify(command.player.id)
        self.waiting_since = context.manager.clock.now()

    def enter(self, text: str) -> AbstractAsyncContextManager[LiveRoom]:
        return self.manager.enter(text, self.payer)

    def has_space_for(self, code: str | None) -> bool:
        return self._has_space


async def serve_command(
    service: Service, node: int, command: messages.Command, respond: Respond
) -> None:
    session = RemoteSession(service.context, node, command)
    dispatcher = service.dispatcher
    try:
        request = codec.read_request({**command.request, "id": 0}, dispatcher.shapes)
        reply = await dispatcher.handlers[command.request["type"]].reply(session, request)
        body, then, follows = reply.body, reply.then, None
        if isinstance(body, Snapshot):
            follows = body.room, body.seq, service.manager.has_ended(body.room)
        respond(messages.Done(codec.encode_ok(command.id, body), follows))
    except NotOwner as elsewhere:
        respond(messages.Moved(in_doubt=False, room=elsewhere.code))
    except (NoLease, WriteConflict, InDoubt) as error:
        respond(messages.Moved(in_doubt=isinstance(error, InDoubt)))
    except Exception as error:
        refusal = as_refusal(error, session)
        respond(messages.Refused(refusal.code, refusal.message, refusal.limit))
    else:
        if then:
            then()
