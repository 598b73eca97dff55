"""Bytes in, exactly one reply out. Each kind of request has one function that answers it."""

import logging

from fowlplay_protocol import codec, requests
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.net.handlers import arriving, playing, social
from fowlplay_server.net.service import Answer
from fowlplay_server.net.session import Session
from fowlplay_server.storage.store import InDoubt, NoLease, StorageError

log = logging.getLogger(__name__)

ANSWERS: dict[type[requests.Request], Answer] = {
    requests.Hello: arriving.hello,
    requests.Info: arriving.info,
    requests.Share: arriving.share,
    requests.Create: playing.create,
    requests.Join: playing.join,
    requests.AskRematch: playing.rematch,
    requests.Watch: playing.watch,
    requests.Peek: playing.peek,
    requests.Act: playing.act,
    requests.Check: playing.check,
    requests.Leave: playing.leave,
    requests.History: playing.history,
    requests.Hint: playing.hint,
    requests.Review: playing.review,
    requests.ListRooms: social.list_rooms,
    requests.FollowLobby: social.follow_lobby,
    requests.Queue: social.queue,
    requests.Unqueue: social.unqueue,
    requests.Say: social.say,
    requests.ReadChat: social.read_chat,
    requests.Mute: social.mute,
    requests.Leaderboard: social.leaderboard,
    requests.Record: social.record,
}


async def answer(session: Session, data: bytes | str) -> None:
    """A session's messages are answered one at a time, in the order they came."""
    session.begin_request()
    try:
        message = codec.decode(data)
        session.request_id = codec.request_id(message)
        request = codec.read_request(message)
        if not session.greeted and not isinstance(request, requests.Hello):
            raise Refusal(Code.HELLO_FIRST, "Say hello first.")
        await session.service.carry_out(ANSWERS[type(request)], session, request)
    except InDoubt as error:  # neither `ok` nor `error` would be true, so it has to ask again
        log.error("a connection was ended, with its request in doubt: %s", error)
        session.line.disconnect()
    except Exception as error:
        session.refuse(as_refusal(error, session))
    session.line.release()


def as_refusal(error: Exception, session: Session) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, StorageError):
        if not isinstance(error, NoLease):
            log.error("a request was refused because of the database: %s", error)
        return Refusal(Code.UNAVAILABLE, "The server cannot save right now. Try again.")
    log.error("a request from player %s failed", session.player.id, exc_info=error)
    return Refusal(Code.INTERNAL, "The server made a mistake. Nothing has changed.")
