"""Who a player is and where: the name, the server, and the key that carries both elsewhere."""

import os
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from fowlplay_client.library.invite import server_url
from fowlplay_client.screens.dialog import Field, Form, ListForm, entry
from fowlplay_client.screens.files import SaveForm, read_path
from fowlplay_client.screens.palette import ALARM, YOLK
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_client.session.profile import read_profile
from fowlplay_protocol.text import printable, quoted

_KEY_BYTES = 4096
_WARNING = "This key is a password: whoever has it can play and chat as you. Show it to nobody."


def server_name(server: str | None) -> str:
    return printable(server.removeprefix("ws://")) if server else "this machine's own server"


class NameForm(Form):
    def __init__(self, name: str) -> None:
        super().__init__("Change your name", "save")
        self._typed = entry("what others see", name)

    def contents(self) -> ComposeResult:
        yield Field("Name", self._typed)
        yield TextView(
            "Each name has its own record. Change back, and it is there.", classes="note"
        )

    async def submit(self) -> None:
        launcher, name = self.fowlplay.launcher, " ".join(self._typed.value.split())
        if not name:
            raise ValueError("A name cannot be empty.")
        await launcher.switch_to(launcher.server, name)
        self.action_back()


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
        self.outcome.show("")

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value:
            self.rows.highlighted = None

    async def submit(self) -> None:
        launcher, at = self.fowlplay.launcher, self.rows.highlighted
        server = server_url(self._typed.value) if at is None else self._servers[at]
        await launcher.switch_to(server, launcher.name)
        self.action_back()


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
            "On the other machine, pick Settings and you, then Use a key.", classes="hint"
        )

    def on_mount(self) -> None:
        self.load(self._fetch)

    async def _fetch(self) -> None:
        self._key = await self.fowlplay.launcher.export_identity()
        self._shown.show(Text(self._key, YOLK))
        self.outcome.show("")

    async def submit(self) -> str:
        await self._fetch()
        self.app.copy_to_clipboard(self._key)
        return "Copied, if your terminal allows it. If not, save it to a file."

    def action_save(self) -> None:
        if self._key:
            write = partial(_write_key, self._key)
            heading = "Save your key, for your eyes only"
            self.app.push_screen(SaveForm(heading, "~/fowlplay.key", write, self.outcome.show))


class _KeyEntry(Input):
    def on_paste(self, event: events.Paste) -> None:
        """A key that came by mail may have been wrapped, and `Input` would take one line."""
        event.text = "".join(event.text.splitlines())


class UseKey(Form):
    def __init__(self) -> None:
        super().__init__("Use a key from another machine", "be that player")
        self._key = _KeyEntry(placeholder="paste it here", password=True, compact=True)
        self._file = entry("the file that it was saved to", needed=False)

    def contents(self) -> ComposeResult:
        yield Field("Key", self._key)
        yield Field("or File", self._file)
        yield TextView("It brings your name, your server and your record.", classes="note")

    async def submit(self) -> None:
        file = self._file.value.strip()
        key = _read_key(read_path(file)) if file else self._key.value
        await self.fowlplay.launcher.import_identity(key)
        self.action_back()


def _write_key(key: str, path: Path) -> None:
    try:
        with open(path, "x", encoding="ascii", opener=partial(os.open, mode=0o600)) as file:
            file.write(f"{key}\n")
    except OSError as error:
        raise ValueError(f"Cannot write {quoted(str(path), 200)}: {error.strerror}.") from None


def _read_key(path: Path) -> str:
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(_KEY_BYTES)
    except OSError as error:
        raise ValueError(f"Cannot read {quoted(str(path), 200)}: {error.strerror}.") from None
