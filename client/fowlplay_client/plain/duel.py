"""A duel in plain mode."""

from collections.abc import Callable
from typing import cast, get_args

from fowlplay_client import Abort, Draw, DuelState, Fire, Move, Resign, Special, Turn, Update
from fowlplay_client.narration import IDLE_WARNING, duel_result, hint, minutes, seat_name, square
from fowlplay_client.plain.boards import SEAT_LETTERS, duel_board
from fowlplay_client.plain.stay import Stay
from fowlplay_client.plain.terminal import is_typed, say
from fowlplay_client.rules_text import DUEL_RULES
from fowlplay_protocol.duel import ChickenState, Facing, TurnAction
from fowlplay_protocol.events import OfferedDraw

_DIRECTIONS = {spelling: word for word in get_args(Facing) for spelling in (word, word[0])}
_TURNS: dict[str, TurnAction] = {
    **dict.fromkeys(("move", "m", "forward"), Move()),
    **dict.fromkeys(("fire", "f", "shoot"), Fire()),
    **dict.fromkeys(("special", "s"), Special()),
}
_ASIDES: dict[str, Resign | Draw | Abort] = {"resign": Resign(), "draw": Draw(), "abort": Abort()}
_WARN_AT_QUIET_TURNS = 20


class DuelStay(Stay[DuelState]):
    words = (
        "A turn: move, fire, special, or up, down, left, right (the way you face moves, another"
        " turns).\nAlso: turn DIRECTION, hint, resign, draw, abort, board, rules, help, quit."
    )
    rules = DUEL_RULES

    def show(self, state: DuelState) -> None:
        if state.phase == "waiting":
            say("Waiting for a second player.")
            return
        say(describe_duel(state, self.room.seat, self.room.clock_ms))
        if state.result:
            say(f"Game over. {duel_result(state)}")
            return
        if (state.quiet_turns_left or _WARN_AT_QUIET_TURNS) < _WARN_AT_QUIET_TURNS:
            say(f"Without a hit, hit points decide in {state.quiet_turns_left} turns.")
        mine = state.turn == self.room.seat
        if mine and self._mine().idle_warning:
            say(IDLE_WARNING)
        say("Your turn." if mine else f"{seat_name(state, state.turn)}'s turn.")

    def show_update(self, update: Update[DuelState]) -> None:
        state = update.state
        if state.phase == "over":
            say("Game over.")
        elif isinstance(update.events[0], OfferedDraw):
            if self.room.seat not in (None, state.draw_offer):
                say("Type draw to accept, or play on.")
        elif self.room.seat in (None, state.turn) or state.ply == 0:
            self.show(state)
        elif state.computer is None:
            say(f"{seat_name(state, state.turn)}'s turn.")

    async def obey(self, word: str, rest: str) -> bool:
        room = self.room
        if word in _ASIDES:
            if word != "abort" and not is_typed():
                await self.until(lambda: room.state.phase == "playing")
            await room.act(_ASIDES[word])
            return True
        if word == "hint":
            await self._wait_if_scripted()
            advice = await room.hint()
            say(f"{hint(advice)} {advice.why}")
            return True
        if self._mine().special == word:
            word = "special"
        if word not in (*_TURNS, *_DIRECTIONS, "turn"):
            return False
        await self._wait_if_scripted()
        await room.act(self._turn(word, rest.lower()))
        return True

    async def _wait_if_scripted(self) -> None:
        """A script is written ahead, and a person is told to wait."""
        if not is_typed():
            await self.until(lambda: self.room.my_turn)

    def _turn(self, word: str, rest: str) -> TurnAction:
        facing = self._mine().facing
        if word == "turn":
            if rest not in _DIRECTIONS:
                raise ValueError("Turn which way: up, down, left or right?")
            return Turn(_DIRECTIONS[rest])
        if rest and _DIRECTIONS.get(rest) != facing:
            raise ValueError(f"One action a line, and it goes the way you face, which is {facing}.")
        if word in _TURNS:
            return _TURNS[word]
        return Move() if _DIRECTIONS[word] == facing else Turn(_DIRECTIONS[word])

    def _mine(self) -> ChickenState:
        mine = self.room.state.chickens[cast(int, self.room.seat)]
        if mine is None:
            raise ValueError("You have left your seat.")
        return mine

    async def after_script(self) -> None:
        await self.until(lambda: self.room.my_turn or self.room.state.phase == "waiting")


def describe_duel(
    state: DuelState, viewer: int | None, clock_ms: Callable[[int], int | None] = lambda seat: None
) -> str:
    """The board, and all that is on it in words too, for those who listen to it."""
    lines = [duel_board(state, viewer)]
    for seat, chicken in enumerate(state.chickens):
        if chicken:
            you = ", you" if seat == viewer else ""
            facts = ", ".join(_facts(chicken, clock_ms(seat)))
            lines.append(f"{SEAT_LETTERS[seat]}: {chicken.name} ({chicken.breed}{you}): {facts}")
    if state.eggs:
        lines.append(f"Eggs (o): {' '.join(map(square, state.eggs))}")
    return "\n".join(lines)


def _facts(chicken: ChickenState, clock_ms: int | None) -> list[str]:
    facts = [
        f"{chicken.hp}/{chicken.max_hp} HP",
        f"at {square((chicken.row, chicken.col))} facing {chicken.facing}",
        f"aims at {' '.join(map(square, chicken.aim)) or 'nothing'}",
        *chicken.status,
    ]
    if chicken.idle_warning:
        facts.append("idle")
    if chicken.special:
        facts.append(f"{chicken.special} x{chicken.specials_left}")
    if clock_ms is not None:
        facts.append(minutes(clock_ms))
    return facts
