"""Who may use the workshop, and so have this server run their code."""

import secrets

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.folders import read_page_access
from fowlplay_protocol.workshop import WORKSHOP
from fowlplay_server.net.session import Session
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.tournament.room import TournamentRoom


def require_workshop(session: Session, key: str | None) -> None:
    if not (session.context.has_workshop() or is_owner(session, key)):
        reason = "The workshop is off on this server. Its host can turn it on with --workshop."
        raise Refusal(Code.NOT_ALLOWED, reason)


def is_owner(session: Session, key: str | None) -> bool:
    """Says whether this is the machine's own player, by their terminal's or their page's key."""
    if not (key and session.owner):
        return False
    if secrets.compare_digest(key.encode(), session.owner.secret.encode()):
        return True
    access = read_page_access(session.owner.folder)
    return bool(access and access.opens(WORKSHOP, key))


def has_tournament_with_workshop(manager: RoomManager) -> bool:
    """Says whether a machine's own server has guests in its workshop. It has only a few rooms."""
    rooms = (live.room for live in manager.rooms.values())
    return any(isinstance(room, TournamentRoom) and room.opens_workshop for room in rooms)
