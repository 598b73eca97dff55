"""An island party in plain mode."""

import math
import re
from collections.abc import Awaitable, Callable
from typing import Any

from fowlplay_client import PartyState, PlaceCats, PlanRoute, Refusal, Remove, Start, Update
from fowlplay_client.games.island.animals import read_number
from fowlplay_client.games.island.plain import describe_walk
from fowlplay_client.plain.boards import scoreboard
from fowlplay_client.plain.room import PlainRoom
from fowlplay_client.plain.terminal import ask, explain, is_typed, say
from fowlplay_client.session.text import square
from fowlplay_protocol import codec
from fowlplay_protocol.events import Removed, RoundBegan, RoundScored
from fowlplay_protocol.narration import seat_name, sentence
from fowlplay_protocol.party import PartyOptions


class PlainParty(PlainRoom[PartyState]):
    words = (
        "As an animal: route RRUR. As the keeper: cats 3,6 5,7.\n"
        "The host has: start, remove NAME. Also: board, scores, rules, help, quit."
    )

    def show(self, state: PartyState) -> None:
        if state.round is None:
            say(f"Here so far: {', '.join(filter(None, state.members))}.")
        else:
            say(describe_walk(state))
            if state.ms_left is not None:
                explain(self._task(state))

    def show_update(self, update: Update[PartyState]) -> None:
        kinds = set(map(type, update.events))
        if Removed(self.opened.client.name) in update.events:
            say(sentence("removed"))
        elif RoundBegan in kinds:
            self.show(update.state)
        elif RoundScored in kinds:
            say(describe_round(update.state))
            self._say_own_place(update.state)

    def _say_own_place(self, state: PartyState) -> None:
        """Follows the scores, because a long list of them scrolls out of sight."""
        if place := own_place(state, self.room.seat):
            say(place)

    def _task(self, state: PartyState) -> str:
        seat, seconds = self.room.seat, math.ceil((state.ms_left or 0) / 1000)
        if not self._has_to_choose(state):
            waited = [seat_name(state, score.seat) for score in state.scores if not score.ready]
            return f"{self._chosen(state)}Still choosing: {', '.join(waited) or 'nobody'}."
        for animal in state.animals:
            if animal.seat == seat:
                return (
                    f"You start at {square((animal.row, animal.col))}, and an escape pays"
                    f" {state.escape_points}. Within {seconds} s, type route and your moves."
                )
        return (
            f"You keep the cats, and a meal pays {state.meal_points}."
            f" Within {seconds} s, type cats and two squares."
        )

    def _chosen(self, state: PartyState) -> str:
        mine = self.room.mine or {}
        if mine.get("round") != state.round:
            return ""
        return f"You chose {mine.get('moves') or ' and '.join(map(square, mine['cats']))}. "

    def _has_to_choose(self, state: PartyState) -> bool:
        unready = any(score.seat == self.room.seat and not score.ready for score in state.scores)
        return unready and state.ms_left is not None

    async def run_command(self, word: str, rest: str) -> bool:
        if word == "start":
            await self.room.act(Start())
        elif word == "remove":
            await self.room.act(Remove(rest))
        elif word == "scores":
            say(scoreboard(self.room.state))
            self._say_own_place(self.room.state)
        elif word in ("route", "cats"):
            await self._choose(word, rest)
        elif re.fullmatch("[udlr ]+", moves := f"{word} {rest}".lower()):
            await self._choose("route", moves)
        else:
            return False
        return True

    async def _choose(self, word: str, text: str) -> None:
        room = self.room
        if not is_typed():  # a script is written ahead, so each choice waits for its round
            await self.until(lambda: self._has_to_choose(room.state) or self._is_stuck())
        round = room.state.round or 0
        if word == "route":
            moves = re.sub(r"[\s,]", "", text).upper()
            await room.act(PlanRoute(round, moves))
            room.mine = {"round": round, "moves": moves}
            return
        numbers = [int(number) for number in re.findall(r"-?\d{1,6}", text)]
        if len(numbers) != 4:
            raise ValueError("Give two squares, each as row,column: cats 3,6 5,7")
        cats = (numbers[0], numbers[1]), (numbers[2], numbers[3])
        await room.act(PlaceCats(round, cats))
        room.mine = {"round": round, "cats": cats}

    async def after_script(self) -> None:
        await self.until(self._is_stuck)

    def _is_stuck(self) -> bool:
        """Whether waiting would bring this player nothing."""
        return self.room.seat is None or (self.opened.is_host and self.room.state.round is None)


def describe_round(state: PartyState) -> str:
    """A finished round: where the cats were, how each animal went, and the scores."""
    cats = f"The cats were at {' and '.join(map(square, state.cats))}."
    routes = "; ".join(f"{animal.name} {animal.walked}" for animal in state.animals)
    return f"{cats} Walked: {routes}.\n{scoreboard(state)}"


async def ask_party() -> dict[str, Any]:
    """The options for a party."""

    def reader(option: str) -> Callable[[str], Awaitable[int | None]]:
        async def read(answer: str) -> int | None:
            number = read_number(answer) if answer else None
            try:
                codec.read({option: number}, PartyOptions)
            except Refusal:
                raise ValueError(f"{number} is outside that range.") from None
            return number

        return read

    usual = PartyOptions()
    questions = {
        "fill_to": ("Players, with the computer filling in, 2 to 30", str(usual.fill_to)),
        "rounds": ("Rounds, 1 to 60, or nothing to suit the players", ""),
        "plan_seconds": ("Seconds to choose in, 5 to 600", str(usual.plan_seconds)),
    }
    return {name: await ask(text, reader(name), usual) for name, (text, usual) in questions.items()}


def own_place(state: PartyState, seat: int | None) -> str:
    """Returns a sentence on where a player stands in a party, or nothing for a watcher."""
    for score in state.scores:
        if score.seat == seat:
            return f"You are in place {score.place} of {len(state.scores)}."
    return ""
