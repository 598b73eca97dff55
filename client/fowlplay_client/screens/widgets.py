"""Small parts that many screens use. People's text reaches them as `Text`, never as markup."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import OptionList, Static

from fowlplay_client.screens.palette import ALARM, MUTED, YOLK, chip
from fowlplay_protocol.text import printable

T = TypeVar("T")


class TextView(Static):
    """Text that is cheap to set again and again, as a ticking screen does."""

    def __init__(self, text: Text | str = "", *, id: str | None = None, classes: str = "") -> None:
        self.text = Text(text) if isinstance(text, str) else text
        super().__init__(self.text, id=id, classes=classes, markup=False)

    def show(self, text: Text | str) -> None:
        text = Text(text) if isinstance(text, str) else text
        if (text, text.style) != (self.text, self.text.style):
            self.text = text
            self.update(text)

    def show_or_hide(self, text: Text | str) -> None:
        """Like `show`, but with no text it takes up no space."""
        self.show(text)
        self.display = bool(text)


def error_text(cause: object) -> Text:
    return Text.assemble((f"! {printable(str(cause))}", f"bold {ALARM}"))


def column(text: str, width: int) -> str:
    """Returns text cut or padded to `width` cells, so that wide letters keep a table straight."""
    text = printable(text)
    return (
        set_cell_size(text, width - 1) + "…"
        if cell_len(text) > width
        else set_cell_size(text, width)
    )


class Key(NamedTuple):
    key: str
    does: str  # empty for a key that shares the next one's words
    action: str


class KeyBar(TextView):
    """The keys that work now. Clicking one does the same as pressing it."""

    ALLOW_SELECT = False

    def show_keys(self, *keys: Key) -> "KeyBar":
        """Shows the keys in order, and leaves off the last ones that do not fit, but not help."""
        text, shown = Text(), list(keys)
        for each in reversed(keys):
            width = sum(cell_len(f"{key} {does}  " if does else key) for key, does, _ in shown) - 2
            if self.is_mounted and 0 < self.size.width < width and each.key != "?":
                shown.remove(each)
        for key, does, action in shown:
            click = Style(meta={"action": action})
            text.append(key, click + Style(color=YOLK, bold=True))
            text.append(f" {does}  " if does else "", click + Style(color=MUTED))
        self.show(text)
        return self

    def action_target(self) -> Widget:
        return self.screen

    def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            self.screen.call_later(self.action_target().run_action, action)


class Rows(OptionList):
    """A list to pick from, one line an entry."""

    def __init__(self) -> None:
        super().__init__(compact=True, markup=False)

    def refill(self, rows: Iterable[Text], cursor: int | None = None) -> None:
        """Replaces the rows. The scroll position stays, and so does the cursor unless given."""
        cursor, top = (self.highlighted or 0) if cursor is None else cursor, self.scroll_y
        self.set_options(rows)
        self.scroll_y = top
        self.highlighted = min(cursor, self.option_count - 1) if self.option_count else None

    def picked(self, items: Sequence[T]) -> T | None:
        """Returns the item of the highlighted row, given an item for each row."""
        return None if self.highlighted is None else items[self.highlighted]

    def step(self, by: int) -> None:
        if self.option_count:
            self.highlighted = ((self.highlighted or 0) + by) % self.option_count

    def render_line(self, y: int) -> Strip:
        """Draws the picked row in reverse, so that it shows without colour. CSS cannot."""
        line = super().render_line(y)
        picked = y + self.scroll_offset.y == self.highlighted
        return line.apply_style(Style(reverse=True)) if picked else line


class Choice(Widget, Generic[T], can_focus=True):
    """One of a few values, all in sight on one line."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)"),
        Binding("right,space", "step(1)"),
    ]

    class Changed(Message):
        pass

    def __init__(self, values: Mapping[str, T], first: int = 0) -> None:
        super().__init__()
        self._values, self._first, self._steps = values, first, 0

    @property
    def _index(self) -> int:
        return (self._first + self._steps) % len(self._values)

    @property
    def value(self) -> T:
        return list(self._values.values())[self._index]

    def labels(self) -> Iterator[Text]:
        for index, label in enumerate(self._values):
            word = chip(label, YOLK) if index == self._index else Text(f" {label} ")
            word.apply_meta({"index": index})
            yield word

    def render(self) -> Text:
        return Text(" ").join(self.labels())

    def action_step(self, by: int) -> None:
        self._steps += by
        self.post_message(self.Changed())
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        self.action_step(event.style.meta.get("index", self._index) - self._index)
