"""The interface that every chicken implements."""

from abc import ABC, abstractmethod


class IChicken(ABC):
    """Squares are [row, column], counted from 0 at the top left."""

    @abstractmethod
    def move_left(self) -> None:
        """Takes one stride to the left, stopping at the edge."""

    @abstractmethod
    def move_right(self) -> None:
        """Takes one stride to the right, stopping at the edge."""

    @abstractmethod
    def move_up(self) -> None:
        """Takes one stride up, stopping at the edge."""

    @abstractmethod
    def move_down(self) -> None:
        """Takes one stride down, stopping at the edge."""

    @abstractmethod
    def fire(self) -> list[int]:
        """Returns the square at full range, which may be off the board."""

    @abstractmethod
    def change_direction(self, direction: int) -> None:
        """Faces 1 up, 2 right, 3 down or 4 left."""

    @abstractmethod
    def get_location(self) -> list[int]:
        """Returns the square that it stands on."""

    @abstractmethod
    def hit(self, damage: int) -> None:
        """Takes a hit. Hit points never go below 0."""

    @abstractmethod
    def is_alive(self) -> bool:
        """Returns whether it has hit points left."""

    @abstractmethod
    def set_vars(self, min: int, max: int, var: int) -> int:
        """Returns `var` clamped into [min, max]."""
