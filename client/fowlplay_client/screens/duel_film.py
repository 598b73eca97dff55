"""One turn of a duel as a film: each event is a scene, played on the board as it was."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec import structs

from fowlplay_client.screens import palette
from fowlplay_client.screens.canvas import Point
from fowlplay_client.screens.duel_picture import DuelPicture
from fowlplay_client.screens.film import Film, Motion, Scene, Spark, along, pick
from fowlplay_protocol.duel import ChickenState, Facing
from fowlplay_protocol.events import Fired, Healed, Hit, Idled, Moved, Pushed, Turned

_AHEAD: dict[Facing, Point] = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
_SHAKE = (0.2, -0.2, 0.2, -0.2, 0.0)


def duel_film(before: DuelPicture, after: DuelPicture) -> Film[DuelPicture] | None:
    """None unless `after` is the very next turn."""
    if after.state.ply != before.state.ply + 1 or None in before.state.chickens:
        return None
    stage = replace(after, state=before.state, events=())
    scenes: list[Scene[DuelPicture]] = []
    for event in after.events:
        match event:
            case Moved(seat, start, end) if start == end:
                scenes.append(Scene(0.15, partial(_bump, stage, seat)))
            case Moved(seat, _, end) | Pushed(seat, _, end):
                scenes.append(Scene(0.2, partial(_stride, stage, event, after)))
                stage = _with(stage, seat, row=end[0], col=end[1], aim=[])
                stage = replace(stage, state=structs.replace(stage.state, eggs=after.state.eggs))
            case Turned():
                scenes.append(Scene(0.08, lambda _: after))
            case Fired(hit=hit):
                scenes.append(Scene(0.16, partial(_shot, stage, event)))
                if not hit:
                    scenes.append(Scene(0.1, partial(_dust, stage, event)))
            case Hit(seat) | Idled(seat) if event.damage or isinstance(event, Hit):
                stage = replace(stage, events=[event])
                scenes.append(Scene(0.25, partial(_blow, stage, seat, event.damage)))
            case Healed(seat, amount):
                scenes.append(Scene(0.3, partial(_healing, stage, seat, amount)))
    actor = before.state.turn
    return Film(scenes, is_reply=actor == after.state.computer or _chicken(after, actor).bot)


def _stride(
    stage: DuelPicture, step: Moved | Pushed, after: DuelPicture, progress: float
) -> DuelPicture:
    """Eggs appear behind it as it goes."""
    gone = progress * math.dist(step.start, step.end)
    old = stage.state.eggs
    eggs = tuple(e for e in after.state.eggs if e in old or math.dist(e, step.start) + 0.5 < gone)
    row, col = along(step.start, step.end, progress)
    stage = _with(stage, step.seat, row=step.end[0], col=step.end[1], aim=[])
    motion = Motion({step.seat: (row - step.end[0], col - step.end[1])})
    return replace(stage, state=structs.replace(stage.state, eggs=eggs), motion=motion)


def _bump(stage: DuelPicture, seat: int, progress: float) -> DuelPicture:
    lean = along((0, 0), _AHEAD[_chicken(stage, seat).facing], 0.4 * math.sin(math.pi * progress))
    return replace(stage, motion=Motion({seat: lean}))


def _shot(stage: DuelPicture, shot: Fired, progress: float) -> DuelPicture:
    shooter = _chicken(stage, shot.seat)
    start, (down, across) = (shooter.row, shooter.col), _AHEAD[shooter.facing]
    targets: list[Point] = [*shot.squares] or [
        (start[0] + down, start[1] + across)
    ]  # over the edge
    flown = 0.25 + 0.75 * progress  # it starts at the beak
    sparks = [Spark(along(start, target, flown), "●", palette.YOLK) for target in targets]
    return replace(stage, motion=Motion(sparks=sparks))


def _dust(stage: DuelPicture, shot: Fired, progress: float) -> DuelPicture:
    sign = pick(("*", "(*)"), progress)
    return replace(
        stage, motion=Motion(sparks=[Spark(s, sign, palette.YOLK) for s in shot.squares])
    )


def _blow(stage: DuelPicture, seat: int, damage: int, progress: float) -> DuelPicture:
    chicken = _chicken(stage, seat)
    sign = pick(("POW", f"-{damage}".center(3)), progress)
    spark = Spark((chicken.row, chicken.col), sign, palette.ALARM, solid=True)
    return replace(stage, motion=Motion({seat: (0, pick(_SHAKE, progress))}, [spark]))


def _healing(stage: DuelPicture, seat: int, amount: int, progress: float) -> DuelPicture:
    chicken = _chicken(stage, seat)
    spark = Spark((chicken.row - progress, chicken.col), f"+{amount}", palette.CHALK, solid=True)
    return replace(stage, motion=Motion(sparks=[spark]))


def _chicken(picture: DuelPicture, seat: int) -> ChickenState:
    chicken = picture.state.chickens[seat]
    assert chicken
    return chicken


def _with(picture: DuelPicture, seat: int, **changes: Any) -> DuelPicture:
    chickens = list(picture.state.chickens)
    chickens[seat] = structs.replace(_chicken(picture, seat), **changes)
    return replace(picture, state=structs.replace(picture.state, chickens=chickens))
