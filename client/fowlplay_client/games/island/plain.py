"""An island in plain mode."""

import asyncio
import math
import re
from collections import defaultdict

from msgspec.structs import replace

from fowlplay_client import AddAnimal, IslandState, RemoveAnimal, Update
from fowlplay_client.games.island.animals import Starter, add_from_file, check_starter, split_moves
from fowlplay_client.games.island.watcher import BEST_SHOWN, Watcher, footprints
from fowlplay_client.moves_file import clean_moves
from fowlplay_client.plain.chat import CHAT_HELP
from fowlplay_client.plain.hosted import HostedPlainRoom
from fowlplay_client.plain.tables import text_grid
from fowlplay_client.plain.terminal import explain, say
from fowlplay_client.session.hosted import seconds_left
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.text import square
from fowlplay_protocol.common import Square
from fowlplay_protocol.island import AnimalState
from fowlplay_protocol.narration import counted, sentence

_BOARD_AT_MS = 8000  # before a wave: most clues are in by then, and there is time to type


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
    """The public island. The board is printed once a wave, so that there is time to read it."""

    help = watching_help = (
        "Send an animal, with its start and its moves: send 4,0 RRURRRRDRR."
        f" Also: board, scores, rules, help, quit. {CHAT_HELP}"
    )

    def __init__(self, launcher: Launcher, opened: OpenRoom) -> None:
        super().__init__(launcher, opened)
        self._watcher = Watcher(opened)
        self._shown_wave: object = None
        self._told = ""  # of the watcher's own animal

    def print_role(self) -> None:
        super().print_role()
        say(sentence("public.clue", self.room.state))

    def show(self, state: IslandState) -> None:
        marks = dict.fromkeys(state.grass, "w") | dict.fromkeys(footprints(state), "o")
        marks |= dict.fromkeys(state.shivers, "!") | dict.fromkeys(state.starts, "S")
        say(island_board(replace(state, animals=[]), marks))
        shivers = " ".join(map(square, state.shivers)) or "none yet"
        say(f"S start, w long grass, o footprint, B bridge. Shivers (!): {shivers}")
        if state.wave and not self._watcher.animal(state):
            stakes = sentence("public.stakes", state, pay=state.pays[state.wave - 1])
            say(f"Wave {state.wave} leaves in {math.ceil(seconds_left(self.room))} s. {stakes}")
            starts = " or ".join(f"{row},{col}" for row, col in state.starts)
            explain(f"Type send, a start ({starts}), and up to {state.steps} of U, D, L and R.")

    def show_update(self, update: Update[IslandState]) -> None:
        state = update.state
        self._watcher.note(state)
        if self._told != (told := self._watcher.own_news(state)) and told:
            say(told)
        self._told = told
        wave = state.round, state.wave
        is_due = (state.ms_left or 0) <= _BOARD_AT_MS if state.wave else state.phase == "over"
        if is_due and wave != self._shown_wave:
            self._shown_wave = wave
            self.show(state)
        if state.phase == "over":
            self._say_scores(state)

    def _say_scores(self, state: IslandState) -> None:
        best = "".join(f" {each.name} {each.points}." for each in state.leaders[:BEST_SHOWN])
        say(f"Your score: {self._watcher.points}.{best and ' The best here:'}{best}")

    async def run_common_command(self, word: str, rest: str) -> bool:
        if word == "scores":
            self._say_scores(self.room.state)
        elif word == "send":
            if not (typed := re.fullmatch(r"\(?(\d{1,3})[ ,]+(\d{1,3})\)?[ ,:]*(\D+)", rest)):
                raise ValueError("Give a start and moves, such as: send 4,0 RRURRRRDRR")
            moves = re.sub(r"[\s,]", "", typed[3])
            await self.room.act(AddAnimal("", int(typed[1]), int(typed[2]), moves))
        else:
            return await super().run_common_command(word, rest)
        return True

    async def run_word(self, word: str, rest: str) -> None:
        if word == "rules":
            explain(sentence("rules.public"))
        else:
            await super().run_word(word, rest)


def plain_island(launcher: Launcher, opened: OpenRoom) -> PlainIsland:
    return (PlainPublicIsland if opened.room.state.pays else PlainIsland)(launcher, opened)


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


def island_board(state: IslandState, ground: dict[Square, str] | None = None) -> str:
    """Returns the board in ASCII. An animal is its initial, and several are their count."""
    crowds = defaultdict(list)
    for animal in state.animals:
        if animal.fate in (None, "starved"):
            crowds[animal.row, animal.col].append(animal.name)
    marks = {at: _initial(n[0]) if len(n) == 1 else str(len(n)) for at, n in crowds.items()}
    marks = (ground or {}) | marks
    return text_grid(state.size, marks | dict.fromkeys(state.cats, "C") | {state.bridge: "B"}, "-")


def _initial(name: str) -> str:
    return name[0].lower() if name[0].isascii() and name[0].isalpha() else "@"
