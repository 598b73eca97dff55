"""A room's chat: the input line, which replaces the key bar while open, and the panel."""

from collections.abc import Callable
from contextlib import suppress

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Input

from fowlplay_client import ChatLine, Room
from fowlplay_client.screens.mutes import MuteForm
from fowlplay_client.screens.palette import BLUE, MUTED, YOLK
from fowlplay_client.screens.widgets import Key, KeyBar, TextView, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.replies import State
from fowlplay_protocol.social import Muted
from fowlplay_protocol.text import printable

_EDITING = {binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS)}
_CHATTING = {
    "enter": "send",
    "tab": "mute",
    "escape": "close",
    "up": "back(1)",
    "down": "back(-1)",
    "pageup": "back(5)",
    "pagedown": "back(-5)",
}
_UNHEARD = sentence("chat.unheard")


class _Entry(Input):
    async def on_key(self, event: events.Key) -> None:
        """Keeps every key from the game. That also stops the bindings, so it runs them itself."""
        event.stop()
        if action := _CHATTING.get(event.key):
            await self.query_ancestor(ChatBar).run_action(action)
        elif action := _EDITING.get(event.key):
            await self.run_action(action)


class _ChatKeys(KeyBar):
    def action_target(self) -> Widget:
        return self.query_ancestor(ChatBar)


class ChatBar(Horizontal):
    def __init__(self, opened: OpenRoom, remark: Callable[[Text | None], None]) -> None:
        """`remark` redraws the room's screen, with a sentence on its status line or none."""
        self._entry = _Entry(compact=True, select_on_focus=False)
        keys = Key("enter", "send", "send"), Key("tab", "mute", "mute"), Key("esc", "back", "close")
        super().__init__(TextView("Say:"), self._entry, _ChatKeys().show_keys(*keys))
        self.display = self._entry.can_focus = False
        self.panel = ChatPanel(opened.client.player)
        self._client, self._remark = opened.client, remark
        self._room: Room[State] = opened.room
        self._muted: set[str] = set()  # the server stops their lines; these hide the earlier ones
        self._focus_before: Widget | None = None
        self._sending = False
        self._begun_in: ChatBar | None = None  # if the line is for the screen that this replaced

    @property
    def key(self) -> Key:
        unread = self.panel.unread
        return Key("t", f"chat ({unread})" if unread else "chat", "chat")

    @property
    def warning(self) -> str | None:
        room = self._room
        unheard = room.seat is None and room.state.phase != "over" and room.code != PUBLIC_ISLAND
        return _UNHEARD if self.display and unheard else None

    def on_mount(self) -> None:
        self.run_worker(self._load())
        if other := self._begun_in:
            draft = other._entry.value + self._entry.value
            other._entry.value, self._entry.value = "", draft
            self._entry.cursor_position = len(draft)
            self._begun_in, other._begun_in = other._begun_in or other, None
            if other.is_attached:
                other.action_close()

    def go_on_from(self, other: "ChatBar") -> None:
        """Takes over a line that is being typed, before mounting. It still goes to its own room."""
        if other.display:
            self._begun_in = other
            self.display = self._entry.can_focus = True

    def type(self, text: str) -> None:
        self._entry.insert_text_at_cursor(text)

    def draw(self) -> None:
        lines = [line for line in self._room.chat if line.player not in self._muted]
        self.panel.show(lines, is_open=self.display)
        if self.display and self.screen.focused is not self._entry:
            self.screen.set_focus(self._entry)  # a click elsewhere must not hand keys to the game

    def open(self) -> None:
        if not self.display:
            self._focus_before = self.screen.focused
            self.display = self._entry.can_focus = True
            self._remark(None)

    def action_close(self) -> None:
        """Closes the input line, and keeps what was typed for next time."""
        if self.display:
            if (other := self._begun_in) and other.is_attached:
                other._entry.value, self._entry.value = self._entry.value, ""
                other._entry.action_end()
            self._begun_in = None
            self.screen.set_focus(self._focus_before)
            self.display = self._entry.can_focus = False
            self._remark(None)

    def action_back(self, rows: int) -> None:
        self.panel.scroll_back(rows)

    def action_send(self) -> None:
        if not self._entry.value.strip():
            self.action_close()
        elif not self._sending:
            self._sending = True
            self.run_worker(self._send(self._entry.value))

    def action_mute(self) -> None:
        others = (line for line in reversed(self._room.chat) if line.player != self._client.player)
        speakers = [Muted(line.player, line.name) for line in others]
        self.app.push_screen(MuteForm(self._client, speakers, self._muted))

    async def _load(self) -> None:
        with suppress(*CLIENT_ERRORS):  # the room reports a lost link itself
            await self._room.load_chat()

    async def _send(self, text: str) -> None:
        try:
            await (self._begun_in or self)._room.say(text)
        except CLIENT_ERRORS as error:
            self._remark(error_text(error))
        else:
            self._entry.value = self._entry.value.removeprefix(text)
            if not self._entry.value:  # or else the next line has been begun
                self.action_close()
        finally:
            self._sending = False


class ChatPanel(Widget):
    """Shows the newest lines that fit, and counts those that scrolled away unread."""

    def __init__(self, me: str) -> None:
        super().__init__()
        self.display = False
        self._me = me
        self._lines: list[ChatLine] = []
        self._rows: list[tuple[ChatLine, Text]] = []  # the lines, wrapped
        self._read: set[str] = set()
        self._most: int | None = None
        self._back = 0  # how many rows it is scrolled up by

    @property
    def unread(self) -> int:
        above = self._rows[: self._top] if self.size.width else []
        return len({line.line for line, _ in above if line.player != self._me} - self._read)

    def show(self, lines: list[ChatLine], is_open: bool) -> None:
        if is_open:
            self._read = {line.line for line in lines}
        elif self._back:
            self.scroll_back(-self._back)
        if lines != self._lines:
            self._lines = lines
            self._wrap()
        self.display = is_open or bool(lines)
        self.set_class(is_open, "open")
        if (most := None if is_open else max(1, len(self._rows)) + 1) != self._most:
            self.styles.max_height = self._most = most  # a short chat leaves the game its space
        title = f"Chat: {self.unread} unread" if self.unread else "Chat"
        if is_open and (self._top or self._back):
            title = "Chat: ↑↓ scroll"
        if title != self.border_title:
            self.border_title = title
        self.set_class(bool(self.unread), "unread")

    def scroll_back(self, rows: int) -> None:
        self._back = max(0, min(self._back + rows, len(self._rows) - self.size.height))
        self.refresh()

    def render(self) -> Text:
        shown = self._rows[self._top : self._top + self.size.height]
        return Text("\n").join(row for _, row in shown) or Text("Nothing said yet.", MUTED)

    def on_resize(self) -> None:
        self._wrap()

    def on_mouse_scroll_up(self) -> None:
        self.scroll_back(1)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_back(-1)

    async def on_click(self) -> None:
        await self.screen.run_action("chat")

    @property
    def _top(self) -> int:
        return max(0, len(self._rows) - self.size.height - self._back)

    def _wrap(self) -> None:
        console, width = self.app.console, self.size.width
        self._rows = [
            (line, row)
            for line in (self._lines if width else [])
            for row in _said(line, self._me).wrap(console, width)
        ]
        self.scroll_back(0)


def _said(line: ChatLine, me: str) -> Text:
    """Formats a chat line. "(watching)" comes first, where no name can forge or hide it."""
    return Text.assemble(
        ("(watching) " if line.seat is None else "", f"italic {MUTED}"),
        (f"{printable(line.name)}:", f"bold {YOLK if line.player == me else BLUE}"),
        f" {printable(line.text)}",
    )
