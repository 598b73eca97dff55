"""An island in plain mode."""

import asyncio
import math
from collections import defaultdict

from fowlplay_client import IslandState, RemoveAnimal, Update
from fowlplay_client.games.island.animals import Starter, add_from_file, check_starter, split_moves
from fowlplay_client.games.island.backing import KEYS, Backing, in_fours
from fowlplay_client.moves_file import clean_moves
from fowlplay_client.plain.hosted import HostedPlainRoom
from fowlplay_client.plain.tables import text_grid
from fowlplay_client.plain.terminal import say
from fowlplay_client.session.hosted import seconds_left
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.text import square
from fowlplay_protocol.island import AnimalState
from fowlplay_protocol.narration import counted, sentence
from fowlplay_protocol.text import quoted


class PlainIsland(HostedPlainRoom[IslandState]):
    help = (
        "Add an animal: add Duck 1,1 DDDD. Or leave out its moves, for any number of animals, and"
        " then type: file PATH.\nAlso: drop NAME, board, rules, help, quit."
    )

    def __init__(self, launcher: Launcher, opened: OpenRoom) -> None:
        super().__init__(launcher, opened)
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
        if update.state.phase != "waiting" and not update.state.called_off:
            self.show(update.state)

    async def run_command(self, word: str, rest: str) -> bool:
        async with self._in_order:
            return await self._run_command(word, rest)

    async def _run_command(self, word: str, rest: str) -> bool:
        if word == "add":
            await self._add(rest)
        elif word == "drop":
            await self.room.act(RemoveAnimal(rest))
        elif word == "file":
            if not self._without_moves:
                raise ValueError("First say whose moves the file holds, such as: add Duck 1,1")
            await add_from_file(self.opened, self._without_moves, rest)
            self._without_moves = []
        elif word == "start" and self._without_moves:
            names = ", ".join(starter.name for starter in self._without_moves)
            raise ValueError(f"No moves yet for {names}: type file PATH, or add them again.")
        else:
            return await super().run_command(word, rest)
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


class PlainPublicIsland(PlainIsland):
    """The public island, where a watcher backs an animal to escape."""

    help = (
        "Before a round, back an animal to escape, by its number or name: back 3, or"
        " just 3.\nAlso: board, rules, help, quit."
    )

    def __init__(self, launcher: Launcher, opened: OpenRoom) -> None:
        super().__init__(launcher, opened)
        self._backing = Backing()

    def show(self, state: IslandState) -> None:
        super().show(state)
        self._backing.settle(state)
        if state.ms_left is not None:
            routes = [
                f"{key}. {animal.name:<7}{in_fours(route)}"
                for key, animal, route in zip(KEYS, state.animals, state.routes, strict=False)
            ]
            for at in range(0, len(routes), 2):  # two to a line, so that the board stays in sight
                say("      ".join(routes[at : at + 2]))
            say(sentence("backing.ask"))
            say(f"Type its number within {math.ceil(seconds_left(self.room))} s.")
        elif state.phase == "over":
            say(f"{self._backing.describe(state)} {self._backing.score()}".lstrip())

    async def run_common_command(self, word: str, rest: str) -> bool:
        state, choice = self.room.state, rest.lower() if word == "back" else word
        for index, animal in enumerate(state.animals):
            if choice in (KEYS[index], animal.name.lower()):
                self._backing.back(state, index)
                say(self._backing.describe(state))
                return True
        if word == "back" or word.isdigit():
            names = ", ".join(animal.name for animal in state.animals)
            raise ValueError(f"{quoted(choice)} is no animal here. Back one of: {names}.")
        return await super().run_common_command(word, rest)


def plain_island(launcher: Launcher, opened: OpenRoom) -> PlainIsland:
    return (PlainPublicIsland if opened.room.state.routes else PlainIsland)(launcher, opened)


def describe_walk(state: IslandState, heading: str = "") -> str:
    """Returns the board under a heading, and then in words where everything is."""
    if state.phase == "waiting":
        heading = f"Waiting for the start. Each animal needs {counted(state.steps, 'move')}."
    places = [f"{a.name} {square((a.row, a.col))}" for a in state.animals if not a.fate]
    if state.step == 0:
        places += ["the cats are hidden"] * (not state.cats)
        places += [*(f"cat {square(cat)}" for cat in state.cats), f"bridge {square(state.bridge)}"]
    heading = heading or f"Step {state.step} of {state.steps}."
    return "\n".join(filter(None, [heading, island_board(state), "; ".join(places)]))


def animal_result(animal: AnimalState) -> str:
    return sentence("event.fate", name=animal.name, fate=animal.fate)


def island_board(state: IslandState) -> str:
    """Returns the board in ASCII. An animal is its initial, and several are their count."""
    crowds = defaultdict(list)
    for animal in state.animals:
        if animal.fate in (None, "starved"):
            crowds[animal.row, animal.col].append(animal.name)
    marks = {at: _initial(n[0]) if len(n) == 1 else str(len(n)) for at, n in crowds.items()}
    return text_grid(state.size, marks | dict.fromkeys(state.cats, "C") | {state.bridge: "B"}, "-")


def _initial(name: str) -> str:
    return name[0].lower() if name[0].isascii() and name[0].isalpha() else "@"
