"""Animates one turn of a duel. Each event is a tween, drawn on the board as it was before."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec import structs

from fowlplay_client.games.duel.picture import DuelPicture
from fowlplay_client.screens import palette
from fowlplay_client.screens.animation import Animation, Effect, Motion, Tween, along, pick
from fowlplay_client.screens.canvas import Point
from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import ChickenState, Facing
from fowlplay_protocol.events import Burned, Fired, Healed, Hit, Idled, Moved, Pushed, Turned

_AHEAD: dict[Facing, Point] = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
_SHAKE = (0.2, -0.2, 0.2, -0.2, 0.0)
_FLAME = (("\\*/", palette.YOLK), ("^^^", palette.ALARM), ("░░░", palette.MUTED))  # newest first


def animate_turn(before: DuelPicture, after: DuelPicture) -> Animation[DuelPicture] | None:
    """Returns the animation between two pictures, or None unless `after` is the next turn."""
    if after.state.ply != before.state.ply + 1 or None in before.state.chickens:
        return None
    board = replace(after, state=before.state, events=())
    burn = next((event for event in after.events if isinstance(event, Burned)), None)
    eggs = {*after.state.eggs, *(burn.squares if burn else ())}  # all that the next move can lay
    tweens: list[Tween[DuelPicture]] = []
    for event in after.events:
        match event:
            case Moved(seat, start, end) if start == end:
                tweens.append(Tween(0.15, partial(_bump, board, seat)))
            case Moved(seat, _, end) | Pushed(seat, _, end):
                fuse = _chicken(after, seat).fuse or _chicken(board, seat).fuse
                board = _with(board, seat, row=end[0], col=end[1], aim=[], fuse=fuse)
                tweens.append(Tween(0.2, partial(_stride, board, event, eggs)))
                board = _with_eggs(board, eggs)
            case Turned():
                tweens.append(Tween(0.08, lambda _: after))
            case Fired(hit=hit):
                targets = [burn.struck] if burn else event.squares
                tweens.append(Tween(0.16, partial(_shot, board, event.seat, targets)))
                if not hit:
                    tweens.append(Tween(0.1, partial(_miss, board, event)))
            case Burned(squares=squares):
                seconds = min(0.6, 0.15 + 0.04 * len(squares))
                tweens.append(Tween(seconds, partial(_burning, board, squares)))
                eggs = eggs - set(squares)
                board = _with_eggs(board, set(board.state.eggs) - set(squares))
            case Hit(seat) | Idled(seat) if event.damage or isinstance(event, Hit):
                board = replace(board, events=[event])
                tweens.append(Tween(0.25, partial(_damage, board, seat, event.damage)))
            case Healed(seat, amount):
                tweens.append(Tween(0.3, partial(_healing, board, seat, amount)))
    actor = before.state.turn
    return Animation(tweens, is_reply=actor == after.state.computer or _chicken(after, actor).bot)


def _stride(
    board: DuelPicture, step: Moved | Pushed, eggs: set[Square], progress: float
) -> DuelPicture:
    """Returns a frame of a move. The new ones of `eggs` appear behind the chicken as it goes."""
    gone = progress * math.dist(step.start, step.end)
    laid = {egg for egg in eggs if math.dist(egg, step.start) + 0.5 < gone}
    row, col = along(step.start, step.end, progress)
    motion = Motion({step.seat: (row - step.end[0], col - step.end[1])})
    return replace(_with_eggs(board, laid.union(board.state.eggs)), motion=motion)


def _burning(board: DuelPicture, fuse: list[Square], progress: float) -> DuelPicture:
    """Returns a frame of a flame that runs along a fuse, and leaves no eggs behind it."""
    burnt = fuse[: 1 + int(progress * len(fuse))]
    effects = [
        Effect(at, *_FLAME[min(age, len(_FLAME) - 1)], solid=age == 0)
        for age, at in enumerate(reversed(burnt))
    ]
    board = _with_eggs(board, set(board.state.eggs) - set(burnt))
    return replace(board, motion=Motion(effects=effects))


def _bump(board: DuelPicture, seat: int, progress: float) -> DuelPicture:
    lean = along((0, 0), _AHEAD[_chicken(board, seat).facing], 0.4 * math.sin(math.pi * progress))
    return replace(board, motion=Motion({seat: lean}))


def _shot(board: DuelPicture, seat: int, squares: list[Square], progress: float) -> DuelPicture:
    shooter = _chicken(board, seat)
    start, (down, across) = (shooter.row, shooter.col), _AHEAD[shooter.facing]
    over_the_edge = start[0] + down, start[1] + across
    targets: list[Point] = [*squares] or [over_the_edge]
    flown = 0.25 + 0.75 * progress  # it starts at the beak
    effects = [Effect(along(start, target, flown), "●", palette.YOLK) for target in targets]
    return replace(board, motion=Motion(effects=effects))


def _miss(board: DuelPicture, shot: Fired, progress: float) -> DuelPicture:
    sign = pick(("*", "(*)"), progress)
    return replace(
        board, motion=Motion(effects=[Effect(s, sign, palette.YOLK) for s in shot.squares])
    )


def _damage(board: DuelPicture, seat: int, damage: int, progress: float) -> DuelPicture:
    chicken = _chicken(board, seat)
    sign = pick(("POW", f"-{damage}".center(3)), progress)
    effect = Effect((chicken.row, chicken.col), sign, palette.ALARM, solid=True)
    return replace(board, motion=Motion({seat: (0, pick(_SHAKE, progress))}, [effect]))


def _healing(board: DuelPicture, seat: int, amount: int, progress: float) -> DuelPicture:
    chicken = _chicken(board, seat)
    effect = Effect((chicken.row - progress, chicken.col), f"+{amount}", palette.CHALK, solid=True)
    return replace(board, motion=Motion(effects=[effect]))


def _chicken(picture: DuelPicture, seat: int) -> ChickenState:
    chicken = picture.state.chickens[seat]
    assert chicken
    return chicken


def _with_eggs(picture: DuelPicture, eggs: set[Square]) -> DuelPicture:
    return replace(picture, state=structs.replace(picture.state, eggs=tuple(sorted(eggs))))


def _with(picture: DuelPicture, seat: int, **changes: Any) -> DuelPicture:
    chickens = list(picture.state.chickens)
    chickens[seat] = structs.replace(_chicken(picture, seat), **changes)
    return replace(picture, state=structs.replace(picture.state, chickens=chickens))
