"""The request for a room's link and its QR code.

It is no HTTP route, because proxies log URLs, and its code is all that keeps a room private.
"""

from functools import lru_cache

import segno

from fowlplay_protocol.addresses import is_loopback
from fowlplay_protocol.replies import Invitation
from fowlplay_protocol.requests import AskInvite
from fowlplay_server.net.session import Session


async def invite(session: Session, request: AskInvite) -> Invitation:
    async with session.enter(request.room) as live:
        code = live.code
    pages, owner = [], session.context.owner
    if owner and owner.network_pages and is_loopback(session.address):
        pages = await owner.network_pages(code, request.key)
    links = [f"{page}#{code}" for page in pages or [request.page]]
    return Invitation(links, _qr_rows(links[0]))


@lru_cache(maxsize=64)
def _qr_rows(link: str) -> list[str]:
    # Any mask is valid, and trying all eight for the best would hold up the event loop.
    matrix = segno.make_qr(link, mask=2).matrix
    return ["".join(map(str, row)) for row in matrix]
