"""A tournament's duels on the screens: one that fills the window, and one beside the standings."""

import time

from rich.text import Text
from textual.containers import Vertical
from textual.geometry import Size

from fowlplay_client import DuelState, Update
from fowlplay_client.games.duel.open_duel import OpenDuel
from fowlplay_client.games.duel.picture import DuelPicture, side_of
from fowlplay_client.games.duel.screen import DuelScreen
from fowlplay_client.screens.board import BoardView
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_protocol.text import printable

_LINGER_SECONDS = 5
_OTHER_LINES = 13  # of the window, for the list of games and the bars


class BoardScreen(DuelScreen):
    """A duel on top of its tournament's screen, to which it returns shortly after the end."""

    def __init__(self, opened: OpenDuel, round: int) -> None:
        super().__init__(opened)
        self._round = round
        self._was_over = opened.room.state.phase == "over"
        self.ended_at: float | None = None

    def apply_update(self, update: Update[DuelState]) -> None:
        super().apply_update(update)
        if update.state.phase == "over" and not self._was_over:
            self._was_over, self.ended_at = True, time.monotonic()
            self.set_timer(_LINGER_SECONDS, self._go_back)

    def heading(self) -> str:
        return f"Round {self._round}: {super().heading()}"

    def leave_key(self) -> Key:
        return super().leave_key() if self._is_playing else Key("esc", "standings", "leave")

    @property
    def _is_playing(self) -> bool:
        return self.room.seat is not None and self.room.state.phase == "playing"

    def action_leave(self) -> None:
        if self._is_playing:
            super().action_leave()
        else:
            self._go_back()

    def _go_back(self) -> None:
        if self.chat.display:  # the rest of the line would be taken for the tournament's keys
            self.set_timer(_LINGER_SECONDS, self._go_back)
        elif self.is_active:  # and not under its replay, say
            self.dismiss()


class FeaturedBoard(Vertical):
    """A duel in play, for a window that has room for one beside the standings."""

    DEFAULT_CSS = """
    FeaturedBoard { height: auto; align-horizontal: center; border-top: solid $panel; }
    FeaturedBoard TextView { width: auto; text-wrap: nowrap; }
    """

    def __init__(self, board: BoardView) -> None:
        self._board, self._caption = board, TextView()
        super().__init__(self._caption, board)
        self._space = Size(0, 0)

    def show(self, state: DuelState | None) -> None:
        self.display = state is not None
        if state:
            space = Size(self.size.width, self.app.size.height - _OTHER_LINES)
            if space != self._space:
                self._space = space
                self._board.fit(space)
            self._board.show(DuelPicture(state))
            sides = [
                Text(printable(f"{seat + 1} {c.name}: {c.hp} HP"), side_of(seat, None).colour)
                for seat, c in enumerate(state.chickens)
                if c
            ]
            self._caption.show(Text("   ").join(sides))
