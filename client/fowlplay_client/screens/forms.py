"""A form made of labelled fields, and the field that chooses among the rules."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from pathlib import Path

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widget import Widget

from fowlplay_client.screens.dialog import Field, Form, entry
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.palette import MUTED
from fowlplay_client.screens.themes import preferences
from fowlplay_client.screens.widgets import Choice, Key, TextView
from fowlplay_client.session.files import read_path
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.rule_sets import describe_rules
from fowlplay_protocol.forms import RECOMMENDED
from fowlplay_protocol.replies import ServerInfo
from fowlplay_protocol.text import printable

INVITE_HINT = "paste the link or join line, or type the room's code"
NEXT_FIELD = Key("tab", "next field", "app.focus_next")


class FieldsForm(Form):
    """Shows `fields` between an introduction and a note, and goes where `enter` leads."""

    AUTO_FOCUS = "Input, TextArea, Choice"

    def __init__(
        self,
        heading: str,
        verb: str,
        fields: Mapping[str, Widget],
        enter: Callable[[], Awaitable[OpenRoom | Page | None]],
        *keys: Key,
        intro: Iterable[Widget] = (),
        note: str = "",
    ) -> None:
        super().__init__(heading, verb, *keys)
        self._intro, self._fields, self._note, self._enter = intro, fields, note, enter

    def contents(self) -> ComposeResult:
        yield from self._intro
        yield from (Field(label, field) for label, field in self._fields.items())
        if self._note:
            yield TextView(self._note, classes="note")

    def on_mount(self) -> None:
        if self.query(RulesChoice):
            self.load(self._fill_choices)

    async def _fill_choices(self) -> None:
        self.query_one(RulesChoice).fill(await self.fowlplay.info())

    async def submit(self) -> None:
        self.go_to(await self._enter())


class SideForm(FieldsForm):
    """A form that opens beside the board, to keep it in sight."""

    DEFAULT_CLASSES = "beside"


def save_form(
    heading: str, name: str, write: Callable[[Path], None], then: Callable[[str], None]
) -> Form:
    """Asks for a file to `write`, and passes `then` a sentence that says where it went."""
    file = entry("the file's name", name)

    async def save() -> None:
        write(path := read_path(file.value))
        then(f"Saved as {printable(str(path.absolute()))}")

    return FieldsForm(heading, "save", {"File": file}, save)


class RulesChoice(Choice[str]):
    """The server's rule sets, from the player's last choice. Until `fill`, it has only that one.

    With the class `explained`, each is on a line of its own that says what it is.
    """

    def __init__(self) -> None:
        self._usual = preferences().rules
        self._default = self._usual or RECOMMENDED
        super().__init__({self._default: self._default})
        self._lines = [""]

    def fill(self, info: ServerInfo, default: str | None = None) -> None:
        names, default = [rules.name for rules in info.rules], default or self._default
        self._values = {printable(name): name for name in names}
        self._first = names.index(default) if default in names else 0
        self._lines = [printable(describe_rules(rules, self._usual)) for rules in info.rules]
        self.refresh()

    def on_key(self, event: events.Key) -> None:
        if self.has_class("explained") and event.key in ("up", "down"):
            event.stop()
            self.action_step(1 if event.key == "down" else -1)

    def render(self) -> Text:
        if not self.has_class("explained"):
            return super().render()
        rows = zip(self.labels(), self._lines, strict=True)
        return Text("\n").join(
            Text.assemble(label, " " * max(1, 10 - label.cell_len), (line, MUTED))
            for label, line in rows
        )
