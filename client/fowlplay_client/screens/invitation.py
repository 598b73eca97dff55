"""The host's join line, shown while a room waits."""

from rich.text import Text

from fowlplay_client.screens.palette import MUTED, YOLK
from fowlplay_client.visit import Visit


def invitation(visit: Visit) -> Text:
    """Each command has its line to itself, so that selecting the line takes nothing else."""
    first, *others = visit.join_lines
    lines = [
        Text("Send a friend this line. Somebody who installed Fowlplay leaves out the ./"),
        Text(first, f"bold {YOLK}"),
    ]
    if others:
        lines.append(Text(f"Other addresses: {'  '.join(map(str, visit.invites[1:]))}", MUTED))
    if visit.remarks:
        lines.append(Text(" ".join(visit.remarks), MUTED))
    return Text("\n").join(lines)
