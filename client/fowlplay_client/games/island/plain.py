"""An island in plain mode."""

import asyncio

from fowlplay_client import IslandState, PartyState, Remove, Start, Update
from fowlplay_client.games.island.animals import Starter, add_from_file, check_starter, split_moves
from fowlplay_client.moves_file import clean_moves
from fowlplay_client.plain.boards import island_board, scoreboard
from fowlplay_client.plain.room import PlainRoom
from fowlplay_client.plain.terminal import say
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.text import square
from fowlplay_protocol.events import Removed
from fowlplay_protocol.island import AnimalState
from fowlplay_protocol.narration import sentence


class PlainIsland(PlainRoom[IslandState]):
    words = (
        "Add an animal: add Duck 1,1 DDDD. Or leave out its moves, for any number of animals, and"
        " then type: file PATH.\nThe host has: start, remove NAME. Also: board, rules, help, quit."
    )

    def __init__(self, opened: OpenRoom) -> None:
        super().__init__(opened)
        self._without_moves: list[Starter] = []
        self._in_order = asyncio.Lock()  # pasted lines come at once, and build on each other

    def show(self, state: IslandState) -> None:
        if state.called_off:
            say(sentence("result", state))
            return
        say(describe_walk(state))
        if state.phase == "over":
            say("\n".join(["Results:", *map(animal_result, state.animals)]))

    def show_update(self, update: Update[IslandState]) -> None:
        if Removed(self.opened.client.name) in update.events:
            say(sentence("removed"))
        elif update.state.phase != "waiting" and not update.state.called_off:
            self.show(update.state)

    async def run_command(self, word: str, rest: str) -> bool:
        async with self._in_order:
            return await self._run_command(word, rest)

    async def _run_command(self, word: str, rest: str) -> bool:
        if word == "add":
            await self._add(rest)
        elif word == "file":
            if not self._without_moves:
                raise ValueError("First say whose moves the file holds, such as: add Duck 1,1")
            await add_from_file(self.opened, self._without_moves, rest)
            self._without_moves = []
        elif word == "start":
            if self._without_moves:
                names = ", ".join(starter.name for starter in self._without_moves)
                raise ValueError(f"No moves yet for {names}: type file PATH, or add them again.")
            await self.room.act(Start())
        elif word == "remove":
            await self.room.act(Remove(rest))
        else:
            return False
        return True

    async def _add(self, text: str) -> None:
        starter, moves = split_moves(text)
        others = [other for other in self._without_moves if other.name != starter.name]
        if moves:
            await self.room.act(starter.with_moves(clean_moves(moves, self.room.state.steps)))
            self._without_moves = others
        else:
            await check_starter(self.room, starter, others)
            self._without_moves = [*others, starter]
            say(f"{starter.name} is waiting for moves from a file.")

    async def after_script(self) -> None:
        """Stays for the results, unless it is this player who would have had to start."""
        room, is_host = self.room, self.opened.is_host
        await self.until(lambda: room.seat is None or (is_host and room.state.phase == "waiting"))


def describe_walk(state: IslandState) -> str:
    if state.phase == "waiting":
        heading = f"Waiting for the start. Each animal needs {state.steps} moves."
    elif isinstance(state, PartyState) and state.stage == "planning":
        heading = f"Everybody chooses in secret. A route has up to {state.steps} moves."
    else:
        heading = f"Step {state.step} of {state.steps}."
    places = [f"{a.name} {square((a.row, a.col))}" for a in state.animals if not a.fate]
    if state.step == 0:
        places += ["the cats are hidden"] * (not state.cats)
        places += [*(f"cat {square(cat)}" for cat in state.cats), f"bridge {square(state.bridge)}"]
    scores = scoreboard(state) if isinstance(state, PartyState) and state.stage == "scores" else ""
    return "\n".join(filter(None, [heading, island_board(state), "; ".join(places), scores]))


def animal_result(animal: AnimalState) -> str:
    return sentence("event.fate", name=animal.name, fate=animal.fate)
