"""What a terminal shows of a device code, and how a host gets one for a seat."""

from fowlplay_client.library.invite import page_url
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.codes import device_link


async def seat_link(opened: OpenRoom, name: str) -> str:
    """Returns a link to the seat of one of a host's guests, at the address that they use."""
    server = opened.invites[0].server if opened.invites else opened.server
    code = await opened.client.device_code(opened.room.code, name)
    return device_link(page_url(server), code) if server else code


def directions(link: str) -> str:
    return (
        f"{link}\nOn the other device, open that link, or pick Use a code or key and type"
        f" {link.rpartition('/')[2]}. It works once, for ten minutes."
    )
