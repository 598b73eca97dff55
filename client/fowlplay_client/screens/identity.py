"""The forms for a player's name and server, and for the codes and keys that carry them."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import Input

from fowlplay_client.library.invite import Invite, server_url
from fowlplay_client.screens.dialog import Field, Form, ListForm, entry
from fowlplay_client.screens.forms import FieldsForm, save_form
from fowlplay_client.screens.invitation import qr_text
from fowlplay_client.screens.palette import ALARM, YOLK
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_client.session.device_codes import directions, seat_link
from fowlplay_client.session.files import create_file, read_file, read_path
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import read_profile
from fowlplay_protocol.text import printable

_KEY_BYTES = 4096
_WARNING = "This key is a password: whoever has it can play and chat as you. Show it to nobody."


def server_name(server: str | None) -> str:
    return printable(server.removeprefix("ws://")) if server else "this machine's own server"


def name_form(launcher: Launcher, name: str) -> Form:
    typed = entry("what others see", name)

    async def rename() -> None:
        if not typed.value.strip():
            raise ValueError("A name cannot be empty.")
        await launcher.switch_to(launcher.server, " ".join(typed.value.split()))

    note = "Each name has its own record. Change back, and it is there."
    return FieldsForm("Change your name", "save", {"Name": typed}, rename, note=note)


class ServerForm(ListForm):
    def __init__(self) -> None:
        super().__init__("Change the server", "connect", Key("↑↓", "choose", "browse(1)"))
        self._typed = entry("type or paste an address, such as HOST:PORT", needed=False)
        self._servers: list[str | None] = []

    def contents(self) -> ComposeResult:
        self.rows.can_focus = False  # so that typing always goes to the address
        yield self.rows
        yield Field("Another", self._typed)

    def on_mount(self) -> None:
        self.load(self._list)

    async def _list(self) -> None:
        now = self.fowlplay.launcher.server
        self._servers = list(dict.fromkeys([None, *read_profile().servers, now]))
        rows = (Text(f" {server_name(s)}{' (now)' * (s == now)}") for s in self._servers)
        self.rows.refill(rows, self._servers.index(now))

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value:
            self.rows.highlighted = None

    async def submit(self) -> None:
        launcher, at = self.fowlplay.launcher, self.rows.highlighted
        server = server_url(self._typed.value) if at is None else self._servers[at]
        await launcher.switch_to(server, launcher.name)
        self.action_back()


class ShowCode(Form):
    """Shows a device code, as a QR code too. `fetch` returns its link."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("i", "invert")]

    def __init__(self, heading: str, fetch: Callable[[], Awaitable[str]]) -> None:
        super().__init__(heading, "new code", Key("i", "invert", "invert"))
        self._fetch, self._link, self._is_negative = fetch, "", False
        self._words, self._qr = TextView(id="beside-qr"), TextView(id="qr")

    def contents(self) -> ComposeResult:
        yield HorizontalGroup(self._qr, self._words)

    def on_mount(self) -> None:
        self.load(self.submit)

    async def submit(self) -> None:
        self._link = await self._fetch()
        self._words.show(directions(self._link))
        self._qr.show(qr_text(self._link, self._is_negative))

    def action_invert(self) -> None:
        self._is_negative = not self._is_negative
        if self._link:
            self._qr.show(qr_text(self._link, self._is_negative))


def seat_code_form(opened: OpenRoom) -> Form:
    name = entry("as the room shows it")

    async def show() -> Form:
        return ShowCode("A code for that seat", partial(seat_link, opened, name.value.strip()))

    note = "It brings that seat to another device, and is good for this room alone."
    return FieldsForm("A code for a seat", "show", {"Name": name}, show, note=note)


class ShowKey(Form):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "submit"), Binding("s", "save")]

    def __init__(self) -> None:
        super().__init__("Your key", "copy", Key("s", "save to a file", "save"))
        self._key = ""
        self._shown = TextView(classes="paragraph")

    def contents(self) -> ComposeResult:
        yield TextView(Text(_WARNING, f"bold {ALARM}"), classes="paragraph")
        yield self._shown
        yield TextView(
            "On the other machine, pick Settings and you, then Use a code or key.", classes="hint"
        )

    def on_mount(self) -> None:
        self.load(self._fetch)

    async def _fetch(self) -> None:
        self._key = await self.fowlplay.launcher.export_identity()
        self._shown.show(Text(self._key, YOLK))

    async def submit(self) -> str:
        await self._fetch()
        self.app.copy_to_clipboard(self._key)
        return "Copied, if your terminal allows it. If not, save it to a file."

    def action_save(self) -> None:
        if self._key:
            write = partial(create_file, data=f"{self._key}\n".encode(), mode=0o600)
            heading = "Save your key, for your eyes only"
            self.app.push_screen(save_form(heading, "~/fowlplay.key", write, self.outcome.show))


class _KeyEntry(Input):
    def on_paste(self, event: events.Paste) -> None:
        """Joins pasted lines, because mail may have wrapped the key and `Input` takes one line."""
        event.text = "".join(event.text.splitlines())


def use_key_form(launcher: Launcher) -> Form:
    pasted = _KeyEntry(placeholder="a code, its link or a key", password=True, compact=True)
    file = entry("the file that it was saved to", needed=False)

    async def use() -> OpenRoom | None:
        key = pasted.value
        if file.value.strip():
            key = read_file(read_path(file.value), _KEY_BYTES).decode(errors="replace")
        taken = await launcher.import_identity(key)
        return await launcher.join(Invite(taken.server, taken.room)) if taken.room else None

    heading, fields = "Use a code or key from another device", {"Code": pasted, "or File": file}
    note = "It brings your name, your server and your record."
    return FieldsForm(heading, "be that player", fields, use, note=note)
