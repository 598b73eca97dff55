"""Dialogs: a yes-or-no question, and the base classes of forms."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.message import Message
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, TextArea
from textual.worker import Worker

from fowlplay_client.screens.keystrokes import PAUSE_SECONDS
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.palette import MUTED, YOLK
from fowlplay_client.screens.widgets import Key, KeyBar, Rows, TextView, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.narration import sentence

BACK = Key("esc", "back", "back")

Work = Callable[[], Awaitable[Text | str | None]]
"""What a dialog waits for. It may return a sentence, and raise ValueError or a client error."""


class Dialog(Page, ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back")]

    def __init__(self, heading: str, *keys: Key) -> None:
        super().__init__()
        self._heading, self._keys = heading, keys
        self.outcome = TextView(id="outcome")
        self.key_bar = KeyBar()

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def lay_out(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = Text(self._heading)
            with VerticalScroll(id="contents", can_focus=False):
                yield from self.contents()
            with Vertical(id="foot"):
                yield self.outcome
                yield self.key_bar.show_keys(*self._keys)

    def on_screen_suspend(self) -> None:
        """Hides the key bar, which could be mistaken for that of a smaller dialog on top."""
        self.key_bar.visible = False

    def on_screen_resume(self) -> None:
        self.key_bar.visible = True

    def load(self, fetch: Work) -> None:
        """Runs `fetch` in a worker, in place of the last."""
        self.outcome.show(Text("Asking the server…", MUTED))
        self.run_worker(self.report(fetch), group="load", exclusive=True)

    async def report(self, work: Work) -> None:
        """Does the work, and shows the sentence that it returns or its error."""
        try:
            self.outcome.show(await work() or "")
        except (ValueError, *CLIENT_ERRORS) as error:
            self.outcome.show(error_text(error))

    def action_back(self) -> None:
        if self.is_active:
            self.dismiss()

    def go_to(self, place: OpenRoom | Page | None) -> None:
        """Closes the dialog, for a room, another page or the screen below."""
        if isinstance(place, OpenRoom):
            self.fowlplay.enter(place)
        elif place is not None:
            self.app.switch_screen(place)
        else:
            self.action_back()

    def show_link(self, connected: bool) -> None:
        lost = Text(sentence("link", connected=False), f"bold {YOLK}")
        self.outcome.show("" if connected else lost)


class Confirm(Dialog):
    """A question that only a click or a deliberate `y` agrees to.

    Typing "sorry" or "no you" without opening the chat both opens a question and presses `y`. So
    amid other keys, `y` counts only with a pause before it and after it.
    """

    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "yes"), Binding("n", "no")]

    def __init__(self, verb: str, question: str, then: Callable[[], object]) -> None:
        super().__init__(verb.capitalize(), Key("y", verb, "agree"), Key("n", "stay", "back"))
        self._question, self._then = question, then
        self._keystrokes = keys = self.fowlplay.keystrokes
        self._prompt_answer = keys.total + 1 if keys.in_a_row <= 1 else None  # the key's number

    def contents(self) -> ComposeResult:
        yield TextView(self._question)

    def action_yes(self) -> None:
        keys, number = self._keystrokes, self._keystrokes.total

        def agree_if_alone() -> None:
            if keys.total == number:
                self.action_agree()

        if number == self._prompt_answer:
            keys.in_a_row = 0
            self.action_agree()
        elif keys.in_a_row == 1:
            self.set_timer(PAUSE_SECONDS, agree_if_alone)
        else:
            self.outcome.show(error_text("That looked like typing. Press y by itself."))

    def action_no(self) -> None:
        if self._keystrokes.total == self._prompt_answer:
            self._keystrokes.in_a_row = 0
        self.action_back()

    def action_agree(self) -> None:
        if self.is_active:
            self.dismiss()
            self._then()


class Form(Dialog):
    """A dialog in which Enter runs `submit` in a worker. If that fails, what was typed stays."""

    AUTO_FOCUS = "Input, TextArea, OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "enter", priority=True),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    class Entered(Message):
        """A press of Enter. It bubbles up as other keys do, so it cannot overtake earlier ones."""

    def __init__(self, heading: str, verb: str, *keys: Key) -> None:
        super().__init__(heading, Key("enter", verb, "submit"), *keys, BACK)
        self._working: Worker[None] | None = None

    async def submit(self) -> str | None:
        raise NotImplementedError

    def action_enter(self) -> None:
        """Goes on to a field that still has to be filled in, or else submits."""
        if isinstance(self.focused, TextArea):
            raise SkipAction
        fields = self.focus_chain
        later = fields[fields.index(self.focused) + 1 :] if self.focused in fields else []
        for field in later:
            if isinstance(field, Input) and field.has_class("needed") and not field.value:
                self.set_focus(field)
                return
        (self.focused or self).post_message(self.Entered())

    def on_form_entered(self) -> None:
        self.app.call_later(self.action_submit)

    def action_submit(self) -> None:
        self.start(self.submit)

    def start(self, work: Work) -> None:
        """Runs `work` in a worker, unless the last is still running."""
        if self._working is None or self._working.is_finished:
            self.outcome.show(Text("One moment…", MUTED))
            self._working = self.run_worker(self.report(work))


class ListForm(Form):
    """A form about the row that is picked. The arrows work wherever the focus is."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "browse(-1)"),
        Binding("down", "browse(1)"),
    ]

    def __init__(self, heading: str, verb: str, *keys: Key, note: str = "") -> None:
        super().__init__(heading, verb, *keys)
        self.rows, self._note = Rows(), note

    def contents(self) -> ComposeResult:
        yield self.rows
        if self._note:
            yield TextView(self._note, classes="note")

    def action_browse(self, by: int) -> None:
        self.rows.step(by)

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2 and event.widget is self.rows:
            self.action_submit()


def entry(hint: str, value: str = "", *, needed: bool = True) -> Input:
    return Input(value, hint, compact=True, classes="needed" if needed else "")


class Field(Horizontal):
    """A field of a form. Its label is marked while it has the focus."""

    def __init__(self, label: str, field: Widget) -> None:
        super().__init__(TextView(label, classes="label"), field)

    # Textual does not restyle the label for `:focus-within`, so this sets a class.
    def on_descendant_focus(self) -> None:
        self.add_class("current")

    def on_descendant_blur(self) -> None:
        self.remove_class("current")
