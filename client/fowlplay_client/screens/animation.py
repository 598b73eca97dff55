"""Animations as pure functions: one gives the picture for any moment, and reads no clock."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from fowlplay_client.screens.canvas import Canvas, Grid, Point
from fowlplay_client.screens.palette import NIGHT

P_co = TypeVar("P_co", covariant=True)
P = TypeVar("P")

_PAUSE_SECONDS = 0.12  # seconds between an action and the reply to it


class Effect(NamedTuple):
    """A short-lived mark over the board, such as a shot or a splash."""

    at: Point
    sign: str
    colour: str
    solid: bool = False


@dataclass(frozen=True)
class Motion:
    """How one frame differs from the state that it shows."""

    shifts: Mapping[int, Point] = field(default_factory=dict)
    """How far each chicken or animal is from its square, by its place in the state's list."""
    effects: Sequence[Effect] = ()

    def draw_effects(self, canvas: Canvas, grid: Grid) -> None:
        for at, sign, colour, solid in self.effects:
            place = grid.box(at).centred(len(sign), 1)
            if solid:
                canvas.fill(place, NIGHT)
            canvas.centre(place, sign, colour, bold=True, solid=solid)


@dataclass(frozen=True)
class Tween(Generic[P_co]):
    """One part of an animation: how long it lasts, and how to draw its frames."""

    seconds: float
    frame: Callable[[float], P_co]  # from the progress, 0 to 1


@dataclass(frozen=True)
class Animation(Generic[P_co]):
    tweens: Sequence[Tween[P_co]]
    is_reply: bool = False  # an instant answer, which waits for the animation before it

    @property
    def seconds(self) -> float:
        return sum(tween.seconds for tween in self.tweens)

    def at(self, seconds: float) -> P_co | None:
        """Returns the frame at that time, or None once the animation is over."""
        for tween in self.tweens:
            if seconds < tween.seconds:
                return tween.frame(seconds / tween.seconds)
            seconds -= tween.seconds
        return None


class Animator(Generic[P]):
    """Plays animations. A new one cuts the running one short, but a single reply waits for it."""

    def __init__(self) -> None:
        self._animation: Animation[P] = Animation(())
        self._started_at = 0.0

    def load(self, animation: Animation[P] | None, before: P, now: float) -> None:
        """Starts or queues an animation. `before` is the picture at which the running one ends."""
        running = now - self._started_at < self._animation.seconds
        if animation and animation.is_reply and running and not self._animation.is_reply:
            pause = Tween(_PAUSE_SECONDS, lambda _: before)
            self._animation = Animation(
                [*self._animation.tweens, pause, *animation.tweens], is_reply=True
            )
        else:
            self._animation, self._started_at = animation or Animation(()), now

    def frame(self, now: float) -> P | None:
        return self._animation.at(now - self._started_at)


def along(start: Point, end: Point, progress: float) -> Point:
    return start[0] + (end[0] - start[0]) * progress, start[1] + (end[1] - start[1]) * progress


def pick(choices: Sequence[P], progress: float) -> P:
    """Returns the choice for this moment, giving each an equal share of the time."""
    return choices[int(progress * len(choices))]
