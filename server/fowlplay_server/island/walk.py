"""One game on the island: animals are added, then walk together until each has met its fate."""

from itertools import accumulate

from fowlplay_protocol.common import Square
from fowlplay_protocol.events import Event, MetFate, Stepped
from fowlplay_protocol.island import MOVE_LETTERS, Fate
from fowlplay_protocol.island_layout import STEPS
from fowlplay_protocol.narration import counted
from fowlplay_protocol.text import name_key, quoted
from fowlplay_server.island.animal import Animal
from fowlplay_server.island.board import BRIDGE, CAT, Board
from fowlplay_server.island.squares import OFFSETS, move_letter, neighbour

SAMPLE_CATS = ((3, 5), (4, 1))  # legal on every size


class Walker:
    """An animal with its moves and how far it has got. Only its island moves it."""

    def __init__(self, animal: Animal, moves: str) -> None:
        self._animal = animal
        self.name = animal.get_name()
        self.start: Square = (animal.get_row(), animal.get_column())
        self.moves = moves
        self.walked = ""  # includes the step into the water, though that changed no square
        self.fate: Fate | None = None

    @property
    def row(self) -> int:
        return self._animal.get_row()

    @property
    def col(self) -> int:
        return self._animal.get_column()

    @property
    def trail(self) -> list[Square]:
        """The squares that it has been on, from its start. It may end in the water."""
        return list(accumulate(self.walked, neighbour, initial=self.start))

    def _take_step(self, board: Board) -> list[Event]:
        if board.get_board_cell(self.row, self.col) == CAT:  # it started on a hidden one
            self.fate = "eaten"
            return [MetFate(self.name, self.fate)]
        move = self.moves[len(self.walked)]
        self.walked += move
        if not self._animal.move(move):
            self.fate = "drowned"
        elif (cell := board.get_board_cell(self.row, self.col)) == CAT:
            self.fate = "eaten"
        elif cell == BRIDGE:
            self.fate = "escaped"
        elif self.walked == self.moves:
            self.fate = "starved"
        stepped = Stepped(self.name, move)
        return [stepped] if self.fate is None else [stepped, MetFate(self.name, self.fate)]

    def _skip(self, ticks: int, board: Board) -> None:
        """Moves over as many empty squares as it can in `ticks`, short of its last move."""
        row, col, size, done = self.row, self.col, board.size, len(self.walked)
        stops = {*board.cats, board.bridge}
        if (row, col) in stops:
            return
        for move in self.moves[done : min(done + ticks, len(self.moves) - 1)]:
            down, right = OFFSETS[move]
            to = to_row, to_col = row + down, col + right
            if to in stops or not (0 <= to_row < size and 0 <= to_col < size):
                break
            row, col, done = to_row, to_col, done + 1
        self._animal, self.walked = Animal(self.name, row, col, size=size), self.moves[:done]


class Island:
    """The state of a walk. The same animals and number of ticks always give the same state.

    Whatever breaks a rule raises ValueError with a sentence for a player, and changes nothing.
    """

    def __init__(
        self,
        size: int = 9,
        cats: tuple[Square, Square] = SAMPLE_CATS,
        steps: int = 4,
        *,
        hidden_cats: bool = False,
    ) -> None:
        if len(cats) != 2 or any(len(cat) != 2 for cat in cats):
            raise ValueError("An island needs exactly two cats, each with a row and a column.")
        if steps not in STEPS:
            raise ValueError(f"The number of moves must be from 1 to {STEPS[-1]}, not {steps}.")
        self.board = Board(*cats[0], *cats[1], size=size)
        self.steps = steps
        self.hidden_cats = hidden_cats
        self.step = 0  # ticks so far
        self._walkers: dict[str, Walker] = {}  # by name_key

    @property
    def walkers(self) -> tuple[Walker, ...]:
        """The animals, in the order in which they were added."""
        return tuple(self._walkers.values())

    @property
    def finished(self) -> bool:
        """Whether there are animals and all have met their fates."""
        return bool(self._walkers) and all(walker.fate for walker in self._walkers.values())

    @property
    def cats_in_sight(self) -> list[Square]:
        """The visible cats. A hidden cat is revealed when it eats or the walk is finished."""
        if self.finished or not self.hidden_cats:
            return list(self.board.cats)
        return sorted({(w.row, w.col) for w in self._walkers.values() if w.fate == "eaten"})

    def add(self, name: str, row: int, col: int, moves: str) -> Walker:
        if self.step:
            raise ValueError("The walk has begun: no more animals can be added.")
        key = name_key(name)
        if not key:
            raise ValueError("An animal needs a name.")
        if existing := self._walkers.get(key):
            raise ValueError(f"There is already an animal called {quoted(existing.name)}.")
        animal = Animal(name, row, col, size=self.board.size)
        cell = self.board.get_board_cell(row, col)
        if cell == BRIDGE or (cell == CAT and not self.hidden_cats):
            taken = "a cat" if cell == CAT else "the bridge"
            raise ValueError(f"{quoted(name)} cannot start at ({row}, {col}): {taken} is there.")
        walker = self._walkers[key] = Walker(animal, self._checked_moves(name, moves))
        return walker

    def tick(self) -> list[Event]:
        """Every animal without a fate takes one step. With none left, nothing happens."""
        walking = [walker for walker in self._walkers.values() if walker.fate is None]
        if walking:
            self.step += 1
        return [event for walker in walking for event in walker._take_step(self.board)]

    def skip(self, ticks: int) -> None:
        """Does what that many calls of `tick` would, but much faster, since it makes no events."""
        for walker in self._walkers.values():
            if walker.fate is None and ticks:
                walker._skip(ticks - 1, self.board)
                self.step = max(self.step, len(walker.walked) + 1)
                walker._take_step(self.board)

    def _checked_moves(self, name: str, moves: str) -> str:
        if not set(moves).issubset(MOVE_LETTERS):
            moves = "".join(map(move_letter, moves))
        if len(moves) != self.steps:
            wanted = counted(self.steps, "move")
            raise ValueError(f"{quoted(name)} needs {wanted}, not {len(moves)}.")
        return moves
