"""What a host shows to friends: the join line, the link and its QR code."""

from functools import lru_cache
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client.screens.dialog import BACK, Dialog
from fowlplay_client.screens.palette import MUTED, QR_DARK, QR_LIGHT, YOLK
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.qr import qr_lines

_GAME_LINES = 26  # that the rest of a room's screen needs below a QR code
_CHECK_SECONDS = 0.2


def invitation(opened: OpenRoom, height: int) -> Text:
    """Returns the host's banner, with the QR code if a window of that height has space for it.

    The join line stands alone, so that it is easy to select.
    """
    first, *others = opened.join_lines
    lines = [
        Text("Send a friend this line. Somebody who installed Fowlplay leaves out the ./"),
        Text(first, f"bold {YOLK}"),
        Text.assemble("Or in a browser: ", (opened.link, f"bold {YOLK}")),
    ]
    code = qr_text(opened.link)
    if height >= _GAME_LINES + len(code.split()):
        lines.append(code)
    else:
        lines[-1].append("  (z: its QR code)", MUTED)
    if others:
        lines.append(Text(f"Other addresses: {'  '.join(map(str, opened.invites[1:]))}", MUTED))
    lines += [Text(remark, MUTED) for remark in opened.remarks]
    return Text("\n").join(lines)


@lru_cache(maxsize=1)
def qr_text(link: str, is_negative: bool = False) -> Text:
    colours = f"{'reverse ' * is_negative}{QR_LIGHT} on {QR_DARK}"
    return Text("\n").join(Text.assemble((line, colours)) for line in qr_lines(link))


class QrDialog(Dialog):
    """Shows the link's QR code. It closes when the game starts, since a clock may be running."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("z", "back"),
        Binding("c", "copy"),
        Binding("i", "invert"),
    ]

    def __init__(self, opened: OpenRoom) -> None:
        invert = Key("i", "invert, if it does not scan", "invert")
        super().__init__("Scan to join", Key("c", "copy link", "copy"), invert, BACK)
        self._is_negative = False
        self._link, self._room = opened.link, opened.room
        self._phase = opened.room.state.phase

    def contents(self) -> ComposeResult:
        yield TextView(qr_text(self._link), id="qr")

    def on_mount(self) -> None:
        self.outcome.show(Text(self._link, f"bold {YOLK}"))
        self.set_interval(_CHECK_SECONDS, self._close_once_started)

    def _close_once_started(self) -> None:
        if self._room.state.phase != self._phase:
            self.action_back()

    def action_invert(self) -> None:
        """Without colour the code is drawn for a dark terminal, and a light one needs this."""
        self._is_negative = not self._is_negative
        self.query_one("#qr", TextView).show(qr_text(self._link, self._is_negative))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._link)
        self.outcome.show("Copied, if your terminal allows it.")
