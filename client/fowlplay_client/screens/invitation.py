"""The host's join line, shown while a room waits."""

from rich.text import Text

from fowlplay_client.screens.palette import MUTED, YOLK
from fowlplay_client.session.open_room import OpenRoom


def invitation(opened: OpenRoom) -> Text:
    """Each command has its line to itself, so that selecting the line takes nothing else."""
    first, *others = opened.join_lines
    lines = [
        Text("Send a friend this line. Somebody who installed Fowlplay leaves out the ./"),
        Text(first, f"bold {YOLK}"),
    ]
    if others:
        lines.append(Text(f"Other addresses: {'  '.join(map(str, opened.invites[1:]))}", MUTED))
    if opened.remarks:
        lines.append(Text(" ".join(opened.remarks), MUTED))
    return Text("\n").join(lines)
