"""A form made of labelled fields, and the fields that several forms have."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from pathlib import Path

from textual.app import ComposeResult
from textual.widget import Widget

from fowlplay_client.screens.dialog import Field, Form, entry
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.widgets import Choice, Key, ServerChoice, TextView
from fowlplay_client.session.files import read_path
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.duel import DuelOptions
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.replies import ServerInfo
from fowlplay_protocol.text import printable

INVITE_HINT = "paste the join line, or type the room's code"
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


def rules_choice() -> ServerChoice:
    def offered(info: ServerInfo) -> dict[str, str]:
        return {sentence("rule_set", name=rules.name): rules.name for rules in info.rules}

    return ServerChoice(DuelOptions().rules, offered)


def public_choice() -> Choice[bool]:
    return Choice({"by invite only": False, "in the lobby": True})
