"""A farm animal, which knows where it is and where the shore is, but nothing of cats."""

from typing import Any, overload

from fowlplay_protocol.island_layout import check_on_board, check_size, on_board
from fowlplay_protocol.text import quoted
from fowlplay_server.island.squares import move_letter, neighbour


class Animal:
    """An animal stays on the board: a step into the water is reported, and not taken."""

    @overload
    def __init__(self, row: int = 0, column: int = 0, *, size: int = 9) -> None: ...

    @overload
    def __init__(self, name: str, row: int = 0, column: int = 0, *, size: int = 9) -> None: ...

    def __init__(self, *given: Any, **named: Any) -> None:
        """`Animal()` starts at (0, 0), and `Animal(row, column)` there. A name can come first."""
        has_name = "name" in named or (given and isinstance(given[0], str))
        arguments: Any = given if has_name else ("Animal", *given)
        self.__place(*arguments, **named)

    def __place(self, name: str, row: int = 0, column: int = 0, *, size: int = 9) -> None:
        check_size(size)
        check_on_board((row, column), size, f"{quoted(name)} cannot start")
        self.__name = name
        self.__row = row
        self.__column = column
        self.__size = size

    def move(self, c: str) -> bool:
        """Steps U, D, L or R. Returns False, and stays put, if that would leave the board."""
        square = neighbour((self.__row, self.__column), move_letter(c))
        if not on_board(square, self.__size):
            return False
        self.__row, self.__column = square
        return True

    def get_name(self) -> str:
        return self.__name

    def get_row(self) -> int:
        return self.__row

    def get_column(self) -> int:
        return self.__column

    def __repr__(self) -> str:
        return f"Animal({self.__name!r}, {self.__row}, {self.__column}, size={self.__size})"
