"""A duel in plain mode."""

import asyncio
import sys
from contextlib import suppress
from functools import partial
from typing import get_args

from fowlplay_client import DuelState, Fire, Move, Refusal, Special, Turn, Unreachable, Update
from fowlplay_client.games.duel import alone
from fowlplay_client.games.duel.bell import Bell
from fowlplay_client.games.duel.lessons import Coach, Signs
from fowlplay_client.games.duel.open_duel import ENDINGS, OpenDuel, open_rematch
from fowlplay_client.games.duel.text import (
    deadlines,
    describe_duel,
    explain_breeds,
    explain_chickens,
    hint,
    warnings,
)
from fowlplay_client.plain.chat import CHAT_HELP
from fowlplay_client.plain.replay import print_review
from fowlplay_client.plain.room import Opening, PlainRoom
from fowlplay_client.plain.terminal import explain, is_typed, remark, say
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.profile import read_profile
from fowlplay_client.session.tasks import first_of
from fowlplay_client.session.text import action_words
from fowlplay_protocol.duel import ChickenState, Facing, PlayOut, TurnAction
from fowlplay_protocol.events import Event, Hinted, OfferedDraw, Started
from fowlplay_protocol.narration import seat_name, sentence
from fowlplay_protocol.text import quoted

_DIRECTIONS = {spelling: word for word in get_args(Facing) for spelling in (word, word[0])}
_TURNS: dict[str, TurnAction] = {
    **dict.fromkeys(("move", "m", "forward"), Move()),
    **dict.fromkeys(("fire", "f", "shoot"), Fire()),
    **dict.fromkeys(("special", "s"), Special()),
}
_CHECK_SECONDS = 0.5
_SIGNS = Signs(you="A", your_aim="*", its_fuse="b")


class PlainDuel(PlainRoom[DuelState]):
    opened: OpenDuel
    help = (
        "A turn: move, fire, special, or up, down, left, right (the way you face moves, another"
        " turns)."
    )

    def __init__(self, launcher: Launcher, opened: OpenDuel) -> None:
        super().__init__(launcher, opened)
        self._bell = Bell(self.room.seat)
        self._coach = Coach(self.room, _SIGNS if opened.guided else None)
        self._intro = opened.intro
        self._advising: asyncio.Task[None] | None = None
        self._told: set[str] = set()  # the kinds of deadline
        self._last_turns: list[list[Event]] = []  # the events of two, whose hits the board shows
        self._missed: dict[str, Opening] = {}  # the review's missed wins, by their words
        self._knows_hints_cost = not is_typed()

    @property
    def afterwards(self) -> str:
        if onward := alone.onward(self.launcher, self.opened):
            words = "quit" if self.room.state.puzzle else "rematch, review or quit"
            return f"Type next for {onward.name}, or {words}."
        if self.room.state.puzzle:
            return "Type again to try again, or quit."
        return "Type rematch, review or quit. To change your breed: rematch BREED."

    @property
    def words(self) -> str:
        chat = f"\n{CHAT_HELP}" if self.room.state.computer is None else ""
        return f"{self.help}\n{self._other_words}{chat}"

    @property
    def _other_words(self) -> str:
        offered = [word for word in ("hint", "resign", "draw", "abort") if word in self.room.offers]
        return f"Also: {', '.join(['turn WAY', *offered])}, board, breeds, rules, help, menu, quit."

    def _ring_if_due(self, state: DuelState) -> None:
        if self._bell.rings_for(state) and sys.stderr.isatty() and read_profile().bell:
            remark("\a", end="")

    async def print_news(self) -> None:
        async def watch_deadlines() -> None:
            while True:
                await asyncio.sleep(_CHECK_SECONDS)
                self._print_deadlines()

        await first_of(super().print_news(), watch_deadlines())

    def _print_deadlines(self) -> None:
        """Prints each one once, since plain mode cannot count down."""
        said = deadlines(self.room)
        for kind in sorted(said.keys() - self._told):
            say(said[kind] + " Type claim to take it." * (kind == "claim"))
        self._told = set(said)

    def _print_turn(self, state: DuelState) -> None:
        self._told.clear()
        self._print_deadlines()
        if self.opened.nudge:
            say(f"To send: {self.opened.nudge}")
        is_mine = state.turn == self.room.seat
        left = f" {alone.headline(state, 0)}." if state.puzzle else ""
        say(f"Your turn.{left}" if is_mine else f"{seat_name(state, state.turn)}'s turn.")

    async def print_update(self, update: Update[DuelState]) -> None:
        state, events = update.state, update.events
        is_first = self._shown_seq < 0
        if is_first or state.result:
            await alone.fetch_progress(self.opened)
        if is_first and (title := alone.title(state)):
            explain(f"{title}.\n{alone.opening_words(self.opened)}".rstrip())
            if alone.has_breeds(state):
                explain("\n".join(explain_breeds(state, await self.opened.client.info())))
        if events == [Hinted()]:
            say(sentence("event.hinted"))
        else:
            self._last_turns = [*self._last_turns[-1:], events]
            await super().print_update(update)

    def _print_board(self, state: DuelState) -> None:
        events = [event for turn in self._last_turns for event in turn]
        say(describe_duel(state, self.room.seat, self.room.clock_ms, events))

    def show(self, state: DuelState) -> None:
        self._ring_if_due(state)
        if self._intro:
            explain(f"{sentence('rules_name', state).capitalize()}: {self._intro}")
            self._intro = ""
        if state.phase == "waiting":
            say(self.opened.rematch_news() or "Waiting for a second player.")
            self._print_deadlines()
            return
        self._print_board(state)
        if state.ply < 2 and (state.rated or state.score):
            say("This duel is rated." if state.rated else _score(state))
        if state.result:
            say(f"Game over. {sentence('result', state)}")
            return
        for warning in warnings(state, self.room.seat):
            say(warning)
        if "play_out" in self.room.offers:
            say("Type finish to have the rest played for you.")
        mine = state.turn == self.room.seat
        if mine and self._mine().idle_warning:
            say(sentence("warning.idle"))
        self._print_turn(state)
        if mine and self._coach.is_teaching:
            self._advising = asyncio.create_task(self._print_lesson_with_advice(state.ply))
        elif mine:
            self._print_lesson()

    def show_update(self, update: Update[DuelState]) -> None:
        state = update.state
        if Started() in update.events and self.room.seat is not None:
            explain(self._other_words)
        if state.phase == "over":
            self._print_ending(state)
        elif self.room.seat in state.playing_out:
            pass  # the sentences are enough for turns that nobody has to choose
        elif isinstance(update.events[0], OfferedDraw):
            if self.room.seat not in (None, state.draw_offer):
                say("Type draw to accept, or play on.")
        elif self.room.seat in (None, state.turn) or state.ply == 0:
            self.show(state)
        elif state.computer is None:
            self._ring_if_due(state)
            self._print_turn(state)

    def _print_ending(self, state: DuelState) -> None:
        if state.puzzle:
            self._print_board(state)
            say(alone.headline(state, 0).removesuffix("!") + ".")
        else:
            say(f"Game over. {_score(state)}" if state.score else "Game over.")
        if earned := alone.earnings(self.opened):
            say(earned)

    def _print_lesson(self) -> None:
        if lesson := self._coach.next_lesson():
            advice = self._coach.advice
            word = advice and action_words(advice.action).removeprefix("turn ")
            explain(f"Coach: {lesson}{f' Type {word}.' if word else ''}")

    async def _print_lesson_with_advice(self, ply: int) -> None:
        with suppress(Refusal, Unreachable):  # a lesson can do without advice
            await self._coach.fetch_advice()
        if self.room.state.ply == ply:
            self._print_lesson()

    def print_rematch(self) -> None:
        if news := self.opened.rematch_news():
            say(news)
        if self.opened.rematch_started and self.room.seat is None:
            self.go_to(partial(open_rematch, self.launcher, self.opened))

    async def run_common_command(self, word: str, rest: str) -> bool:
        client, room = self.opened.client, self.room
        if word == "breeds":
            explain("\n".join(explain_chickens(room.state, await client.info())))
            return True
        if opening := self._missed.get(f"{word} {rest}"):
            self.go_to(opening)
            return True
        if word not in ("rematch", "again", "next", "review"):
            return await super().run_common_command(word, rest)
        if room.state.phase != "over":
            raise ValueError("That is for when the duel is over.")
        if word == "next":
            if not (onward := alone.onward(self.launcher, self.opened)):
                raise ValueError(f"There is nothing to go on to. {self.afterwards}")
            self.go_to(onward.open)
        elif word == "review":
            recording = await self.opened.recording()
            _, missed = await print_review(recording, describe_duel, client.review(room.code))
            retry = partial(self.launcher.retry, recording)
            self._missed = {words: partial(retry, win.ply) for words, win in missed.items()}
            say(self.afterwards)
        elif room.seat is None:
            say("You will follow the rematch, if they play one.")
        elif "rematch" not in room.offers:  # asking would leave this room
            raise ValueError("This duel has no rematch.")
        else:
            breed = await self._known_breed(rest.lower()) if rest else None
            self.go_to(partial(open_rematch, self.launcher, self.opened, breed))
        return True

    async def _known_breed(self, name: str) -> str:
        """Checks a breed while still in this room, since a refused rematch would leave it."""
        names = [breed.name for breed in (await self.opened.client.info()).breeds]
        if name not in names:
            raise ValueError(f"{quoted(name)} is not one of: {', '.join(names)}.")
        return name

    async def run_command(self, word: str, rest: str) -> bool:
        room = self.room
        if word in ("resign", "draw", "abort", "claim"):
            if rest and is_typed():  # "draw no thanks" must not end the duel
                raise ValueError(f"To {word}, type that word alone. To chat: say TEXT.")
            if word != "abort" and not is_typed():
                await self.until(lambda: room.state.phase == "playing")
            await room.act(ENDINGS[word])
            return True
        if word == "finish":
            await self._wait_if_scripted()
            await room.act(PlayOut())
            return True
        if word == "hint" and self.opened.hint_costs_star and not self._knows_hints_cost:
            self._knows_hints_cost = True
            raise ValueError(f"{alone.HINT_WARNING} Type hint again to take one.")
        if word == "hint":
            await self._wait_if_scripted()
            advice = await room.hint()
            explain(f"{hint(advice)} {advice.why}")
            return True
        if self._mine().special == word:
            word = "special"
        if word not in (*_TURNS, *_DIRECTIONS, "turn"):
            return False
        await self._wait_if_scripted()
        await room.act(self._turn(word, rest.lower()))
        return True

    async def _wait_if_scripted(self) -> None:
        """Makes a script wait for its turn. A person gets the server's refusal instead."""
        if not is_typed():
            await self.until(lambda: self.room.my_turn)
            await self._wait_for_the_lesson()

    async def _wait_for_the_lesson(self) -> None:
        if self._advising:
            await self._advising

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
        if (mine := self.opened.mine) is None:
            raise ValueError("You have left your seat.")
        return mine

    async def after_script(self) -> None:
        room = self.room
        if room.state.days:  # the answer may be days away
            return
        is_needed = room.seat not in room.state.playing_out
        await self.until(lambda: (room.my_turn and is_needed) or room.state.phase == "waiting")
        await self._wait_for_the_lesson()


def _score(state: DuelState) -> str:
    wins = (f"{seat_name(state, seat)} {n}" for seat, n in enumerate(state.score or ()))
    return f"Score: {', '.join(wins)}."
