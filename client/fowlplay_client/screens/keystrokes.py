"""Tells a key that was pressed on purpose from a letter of a sentence."""

from textual.events import Key

PAUSE_SECONDS = 0.7


class Keystrokes:
    """Counts the keys that no text field took, as when somebody chats without opening the chat."""

    def __init__(self) -> None:
        self.total = 0
        self.in_a_row = 0  # characters since the last pause
        self._last_at = 0.0

    def note(self, event: Key) -> None:
        if event.time - self._last_at > PAUSE_SECONDS or not event.is_printable:
            self.in_a_row = 0
        if event.is_printable and (self.in_a_row or event.key != "space"):
            self.in_a_row += 1
        self.total += 1
        self._last_at = event.time
