"""A duel's state as lines of text."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from fowlplay_client import DuelState, Room
from fowlplay_client.plain.tables import breed_numbers, text_grid
from fowlplay_client.session.rule_sets import breeds_under
from fowlplay_client.session.text import action_words, minutes, span, square
from fowlplay_protocol.coach import Advice
from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import ChickenState, Facing
from fowlplay_protocol.events import Burned, Event, Fired, Moved, Pushed
from fowlplay_protocol.narration import seat_name, sentence
from fowlplay_protocol.replies import ServerInfo
from fowlplay_protocol.sentences import SENTENCES

SEAT_LETTERS = "AB"
_NEAR_MS = 300_000  # from which the limit on an untimed turn is shown
_BEAKS = {"up": "^", "right": ">", "down": "v", "left": "<"}
_EGG_MARKS = {"a": "A's fuse", "b": "B's fuse", "&": "The fuse of both", "o": "Eggs"}


def hit_ways(state: DuelState, events: Sequence[Event]) -> list[dict[Square, Facing]]:
    """Returns the way of each hit that came by a splash or a fuse, among the latest `events`.

    A way is its squares in order, each with the direction in which the hit went on.
    """
    ways = []
    for at, shot in enumerate(events):
        if isinstance(shot, Fired) and shot.hit and (victim := state.chickens[1 - shot.seat]):
            later = events[at + 1 :]
            steps = (e for e in later if isinstance(e, Moved | Pushed) and e.seat != shot.seat)
            stood_at = next((step.start for step in steps), (victim.row, victim.col))
            paths = (e.path for e in later if isinstance(e, Burned) and e.seat != shot.seat)
            chain = [*filter(None, [shot.splash]), *next(paths, ()), stood_at]
            ways.append({start: _direction(start, end) for start, end in pairwise(chain)})
    return [way for way in ways if way]


def _direction(start: Square, end: Square) -> Facing:
    if start[0] == end[0]:
        return "right" if start < end else "left"
    return "down" if start < end else "up"


def duel_board(state: DuelState, seat: int | None, events: Sequence[Event] = ()) -> str:
    """Returns the board in ASCII.

    `A>` is seat 0 facing right, and `*` is where the shot of `seat` would land. An egg is `a` or
    `b` in that chicken's fuse, `&` in both, and `o` in neither. Arrows show the way of a hit.
    """
    marks = {egg: mark for mark, eggs in _eggs_by_mark(state).items() for egg in eggs}
    for way in hit_ways(state, events):
        marks |= {at: marks.get(at, "") + _BEAKS[to] for at, to in way.items()}
    for letter, chicken in zip(SEAT_LETTERS, state.chickens, strict=True):
        if chicken:
            marks[chicken.row, chicken.col] = letter + _BEAKS[chicken.facing]
    if seat is not None and (mine := state.chickens[seat]):
        for at in mine.aim:
            marks[at] = marks.get(at, "") + "*"
    return text_grid(state.size, marks, ".")


def describe_duel(
    state: DuelState,
    viewer: int | None = None,
    clock_ms: Callable[[int], int | None] = lambda seat: None,
    events: Sequence[Event] = (),
) -> str:
    """Returns the board, and then all that is on it in words, for screen readers."""
    lines = [duel_board(state, viewer, events)]
    for seat, chicken in enumerate(state.chickens):
        if chicken:
            you = ", you" if seat == viewer else ", a bot" if chicken.bot else ""
            facts = ", ".join(_facts(chicken, clock_ms(seat)))
            lines.append(f"{SEAT_LETTERS[seat]}: {chicken.name} ({chicken.breed}{you}): {facts}")
    for mark, eggs in _eggs_by_mark(state).items():
        lines.append(f"{_EGG_MARKS[mark]} ({mark}): {' '.join(map(square, eggs))}")
    for way in hit_ways(state, events):
        lines.append(f"The hit came along the arrows: {' '.join(map(square, way))}")
    return "\n".join(lines)


def _eggs_by_mark(state: DuelState) -> dict[str, list[Square]]:
    first, second = (chicken.fuse if chicken else () for chicken in state.chickens)
    groups: dict[str, list[Square]] = {mark: [] for mark in _EGG_MARKS}
    for egg in state.eggs:
        if egg in first:
            groups["&" if egg in second else "a"].append(egg)
        else:
            groups["b" if egg in second else "o"].append(egg)
    return {mark: eggs for mark, eggs in groups.items() if eggs}


def _facts(chicken: ChickenState, clock_ms: int | None) -> list[str]:
    facts = [
        f"{chicken.hp}/{chicken.max_hp} HP",
        f"at {square((chicken.row, chicken.col))} facing {chicken.facing}",
        f"aims at {' '.join(map(square, chicken.aim)) or 'nothing'}",
        *chicken.status,
    ]
    if chicken.on_target:
        facts.append("can hit")
    if chicken.idle_warning:
        facts.append("idle")
    if chicken.special:
        facts.append(f"{chicken.special} x{chicken.specials_left}")
    if clock_ms is not None:
        facts.append(minutes(clock_ms))
    return facts


def explain_breeds(state: DuelState, info: ServerInfo) -> list[str]:
    breeds = {breed.name: breed for breed in breeds_under(info, state.numbers)}
    return [
        f"{chicken.name} is {breed.name} ({breed_numbers(breed)}). {breed.description}"
        for chicken in state.chickens
        if chicken and (breed := breeds.get(chicken.breed))
    ]


def explain_chickens(state: DuelState, info: ServerInfo) -> list[str]:
    """Returns a line on each chicken's breed, and one on each status word."""
    words = [key.removeprefix("status.") for key in SENTENCES if key.startswith("status.")]
    statuses = [f"{word}: {sentence(f'status.{word}')}." for word in words]
    return explain_breeds(state, info) + statuses


def hint(advice: Advice) -> str:
    return sentence("hint", action=action_words(advice.action))


def warnings(state: DuelState, seat: int | None) -> list[str]:
    """Returns a sentence on each thing that is about to decide a running duel."""
    keys = "warning.draw", "warning.quiet", "walled_off"
    return [said for key in keys if (said := sentence(key, state, viewer=seat))]


def due_ms(room: Room[DuelState]) -> int | None:
    """Returns the time left for a turn with no clock: always in a slow duel, or else when near."""
    if (ms := room.due_ms()) is None or room.state.phase == "over":
        return None
    return ms if room.state.days or ms <= _NEAR_MS else None


def deadlines(room: Room[DuelState]) -> dict[str, str]:
    """Returns a sentence on each deadline that no clock shows, by its kind."""
    state, seat, said = room.state, room.seat, {}
    if seat is not None and room.presence.away_seconds and (ms := room.away_ms(seat)) is not None:
        said["away"] = f"You lose unless you are back in {span(ms)}."
    if (ms := room.claim_ms()) is not None:
        rival = seat_name(state, 1 - (seat or 0))
        if ms:
            said["rival_away"] = f"{rival} is away. You can claim the win in {span(ms)}."
        else:
            said["claim"] = f"{rival} is away. Claim the win, or wait."
    if (ms := due_ms(room)) is not None:
        if state.phase == "waiting":
            said["invitation"] = f"The invitation waits for {span(ms)}, even if you leave."
        elif room.my_turn:
            said[f"turn {state.ply}"] = f"Move within {span(ms)}, or lose."
        else:
            said[f"turn {state.ply}"] = f"{seat_name(state, state.turn)} has {span(ms)} to move."
    return said
