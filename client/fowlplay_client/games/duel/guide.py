"""The guided first duel in plain mode."""

import asyncio
from contextlib import suppress
from typing import cast

from fowlplay_client import DuelState, Fire, Refusal, Turn, Unreachable, Update
from fowlplay_client.games.duel.lessons import Lessons, Signs
from fowlplay_client.games.duel.plain import PlainDuel
from fowlplay_client.plain.terminal import explain
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.duel import TurnAction

_SIGNS = Signs(you="A", your_aim="*", its_aim="aim")


class GuidedStay(PlainDuel):
    def __init__(self, opened: OpenRoom) -> None:
        super().__init__(opened)
        self._lessons = Lessons(self.room.state, cast(int, self.room.seat), _SIGNS)
        self._advising: asyncio.Task[None] | None = None

    def show_update(self, update: Update[DuelState]) -> None:
        self._lessons.apply_update(update.events, update.state)
        super().show_update(update)

    def show(self, state: DuelState) -> None:
        super().show(state)
        if state.turn == self.room.seat and (lesson := self._lessons.now()):
            if lesson.action or lesson.step == "done":
                self._teach(None)
            else:
                self._advising = asyncio.create_task(self._teach_on_advice(state.ply))

    async def _teach_on_advice(self, ply: int) -> None:
        advised = None
        with suppress(Refusal, Unreachable):  # a lesson does without
            advised = (await self.room.hint()).action
        if self.room.state.ply == ply:
            self._teach(advised)

    def _teach(self, advised: TurnAction | None) -> None:
        if lesson := self._lessons.now(advised):
            next_word = f" Type {_word_for(lesson.action)}." if lesson.action else ""
            explain(f"Coach: {lesson.words}{next_word}")


def _word_for(action: TurnAction) -> str:
    """The guided duel's chickens have no special."""
    if isinstance(action, Turn):
        return action.direction
    return "fire" if isinstance(action, Fire) else "move"
