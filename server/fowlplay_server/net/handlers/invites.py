"""The request for a room's link and its QR code.

It is no HTTP route, because proxies log URLs, and its code is all that keeps a room private.
"""

from functools import lru_cache

import segno

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import Invitation, PageKey
from fowlplay_protocol.requests import AskInvite, AskPageKey
from fowlplay_server.net.session import Session


async def invite(session: Session, request: AskInvite) -> Invitation:
    async with session.enter(request.room) as live:
        code = live.code
    shared = await session.owner.share_for_page(code, request) if session.owner else None
    pages = shared.pages if shared else [session.context.public_url or request.page]
    links = [f"{page}#{code}" for page in pages]
    return Invitation(links, qr_rows(links[0]), shared.notes if shared else [])


async def page_key(session: Session, request: AskPageKey) -> PageKey:
    if session.owner is None:
        raise Refusal(Code.NOT_ALLOWED, "Only this machine's own page can host on it.")
    return PageKey(session.owner.page_key(request.ticket))


@lru_cache(maxsize=64)
def qr_rows(link: str) -> list[str]:
    # Any mask is valid, and trying all eight for the best would hold up the event loop.
    matrix = segno.make_qr(link, mask=2).matrix
    return ["".join(map(str, row)) for row in matrix]
