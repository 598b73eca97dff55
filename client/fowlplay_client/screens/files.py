"""Asking for the name of a file."""

from collections.abc import Callable
from pathlib import Path

from textual.app import ComposeResult

from fowlplay_client.screens.dialog import Field, Form, entry
from fowlplay_protocol.text import printable, quoted


class SaveForm(Form):
    """`write` raises ValueError if it cannot. `then` gets a sentence that says where it went."""

    def __init__(
        self, heading: str, name: str, write: Callable[[Path], None], then: Callable[[str], None]
    ) -> None:
        super().__init__(heading, "save")
        self._file, self._write, self._then = entry("the file's name", name), write, then

    def contents(self) -> ComposeResult:
        yield Field("File", self._file)

    async def submit(self) -> None:
        self._write(path := read_path(self._file.value))
        self.action_back()
        self._then(f"Saved as {printable(str(path.absolute()))}")


def read_path(typed: str) -> Path:
    """Terminals put quotes round a file that is dropped on them."""
    if not (name := typed.strip().strip("\"'")):
        raise ValueError("Give the name of a file.")
    try:
        return Path(name).expanduser()
    except RuntimeError:
        raise ValueError(f"{quoted(name)} starts with a home folder that is not there.") from None
