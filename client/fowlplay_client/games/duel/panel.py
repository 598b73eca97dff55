"""The text around a duel's board: the heading, the status line, the cards and the log."""

import math
from collections import deque

from msgspec.structs import asdict
from rich.text import Text
from textual.containers import VerticalScroll

from fowlplay_client import DuelState, Room, Update
from fowlplay_client.games.duel.alone import headline, title
from fowlplay_client.games.duel.picture import ARROWS, side_of
from fowlplay_client.games.duel.text import due_ms, warnings
from fowlplay_client.screens.palette import ALARM, CHALK, MUTED, RULE, YOLK, chip
from fowlplay_client.screens.widgets import TextView
from fowlplay_client.session.text import minutes, span
from fowlplay_protocol.duel import ChickenState
from fowlplay_protocol.narration import counted, narrate, seat_name, sentence
from fowlplay_protocol.social import RecordPage
from fowlplay_protocol.text import printable

_SHORT_OF_TIME_MS = 20_000
_NARROWEST = 22
_UPDATES_KEPT = 60
_DUELS = {"eggs": "egg duel", "fuse": "fuse duel"}
_ENDINGS_BY_A_TURN = ("knockout", "round_limit", "exhausted")


class Card(TextView):
    """A chicken's card. With `live` its clock ticks, and its frame counts a series' wins."""

    DEFAULT_CSS = "Card { border-title-color: $primary; border-title-align: right; }"

    def __init__(self, seat: int, live: Room[DuelState] | None = None) -> None:
        super().__init__(classes="card")
        self._seat, self._live = seat, live

    def draw(self, state: DuelState, viewer: int | None) -> None:
        seat = self._seat
        self.show(card(state, seat, viewer, self.size.width or _NARROWEST, self._live))
        self.set_class(state.phase == "playing" and state.turn == seat, "to-move")
        wins = state.score[seat] if state.score and self._live else None
        label = None if wins is None else counted(wins, "win")
        if label != self.border_title:
            self.border_title = label


def card(
    state: DuelState, seat: int, viewer: int | None, width: int, live: Room[DuelState] | None = None
) -> Text:
    """Returns a chicken's card, always of four lines. With `live`, its clock ticks."""
    side, chicken = side_of(seat, viewer), state.chickens[seat]
    if chicken is None:
        return Text("An empty seat\n\n\n", MUTED)
    badge = chip(f"{seat + 1}{ARROWS[chicken.facing]}", side.colour)
    bot = ("[bot] " * (chicken.bot and seat != state.computer), MUTED)  # no name can push it out
    name = Text.assemble(badge, " ", bot, (printable(chicken.name), f"bold {side.colour}"))
    who = "your" if seat == viewer else "its"
    aim = Text.assemble((side.mark, f"bold {side.colour}"), (f" {who} aim", MUTED))
    if chicken.on_target and state.phase == "playing":
        aim = Text.assemble((f"{side.mark} CAN HIT", f"bold reverse {side.colour}"))
    special = f"{chicken.special} x{chicken.specials_left}" if chicken.special else ""
    condition = _away(live, seat) or _condition(chicken, state)
    if special and condition.cell_len + len(special) >= width:
        special = f"x{chicken.specials_left}"
    lines = [
        _spread(name, _clock(state, seat, live), width),
        hit_points(chicken, side.colour, width),
        _spread(Text(printable(chicken.breed)), aim, width),
        _spread(condition, Text(printable(special)), width),
    ]
    return Text("\n").join(lines)


def hit_points(chicken: ChickenState, colour: str, width: int) -> Text:
    """Returns a bar of hit points. It rounds up, so a living chicken always has some bar."""
    figure = f"{chicken.hp}/{chicken.max_hp}".rjust(6)
    length = max(1, width - len(figure))
    full = math.ceil(length * chicken.hp / chicken.max_hp)
    return Text.assemble(("▆" * full, colour), ("▁" * (length - full), RULE), (figure, "bold"))


def verdict(state: DuelState, viewer: int | None) -> str:
    return headline(state, viewer).upper().rstrip("!")


def _clock(state: DuelState, seat: int, live: Room[DuelState] | None) -> Text:
    ms = live.clock_ms(seat) if live else state.clocks[seat] if state.clocks else None
    if ms is None and live and state.phase == "playing" and state.turn == seat:
        ms = due_ms(live)
    if ms is None:
        return Text()
    colour = ALARM if ms < _SHORT_OF_TIME_MS else CHALK
    running = state.phase == "playing" and state.turn == seat
    return chip(span(ms), colour) if running else Text(f" {span(ms)} ", colour)


def _away(live: Room[DuelState] | None, seat: int) -> Text | None:
    if live and live.state.phase != "over" and any(a.seat == seat for a in live.presence.away):
        ms = live.away_ms(seat)
        return chip(f"away {minutes(ms)}" if ms else "away", ALARM)
    return None


def _condition(chicken: ChickenState, state: DuelState) -> Text:
    status = Text(printable(", ".join(chicken.status)), YOLK)
    if chicken.idle_warning and state.phase != "over":
        return Text.assemble(chip("idle!", ALARM), " ", status)
    return status


def _spread(left: Text, right: Text, width: int) -> Text:
    """Returns a line with a text at each end. `left` is shortened if both do not fit."""
    left.truncate(max(1, width - right.cell_len - bool(right)), overflow="ellipsis")
    return Text.assemble(left, " " * (width - left.cell_len - right.cell_len), right)


class DuelLog(VerticalScroll, can_focus=False):
    """The sentences of the duel so far, in the colours of its two sides."""

    def __init__(self, viewer: int | None) -> None:
        self._lines = TextView()
        super().__init__(self._lines, id="log")
        self._viewer = viewer
        self._log: deque[list[Text]] = deque(maxlen=_UPDATES_KEPT)  # each update's sentences
        self._names: set[str] = set()

    @property
    def latest(self) -> str:
        return " ".join(line.plain for line in self._log[-1]) if self._log else ""

    def on_mount(self) -> None:
        self.anchor()

    def drop_old_names(self, state: DuelState) -> None:
        """Starts afresh if a player has been renamed or removed, since the sentences name them."""
        before, self._names = self._names, {each.name for each in state.chickens if each}
        if before - self._names:
            self._log.clear()
            self._lines.show("")

    def apply_update(self, update: Update[DuelState]) -> None:
        self.drop_old_names(update.state)
        told = []
        for event in update.events:
            if said := narrate(event, update.state):
                seat = getattr(event, "seat", None)
                colour = CHALK if seat is None else side_of(seat, self._viewer).colour
                told.append(Text(printable(said), colour))
        if told:
            self._log.append(told)
            *older, newest = self._log
            lines = [line for turn in older for line in turn]
            lines += [Text.assemble("» ", line, style="bold") for line in newest]
            self._lines.show(Text("\n").join(lines))


def heading_text(state: DuelState) -> str:
    kind = " ".join(
        ["rated"] * state.rated + ["slow"] * bool(state.days) + [_DUELS.get(state.rules, "duel")]
    )
    against = f" against the computer ({printable(state.level)})" if state.level else ""
    turn = _turn_number(state)
    name = printable(title(state)) or f"{kind.capitalize()}{against}"
    return name + (f", turn {turn}" if turn and not state.puzzle else "")


def _turn_number(state: DuelState) -> int:
    """Returns the turn being played or the one in which the duel ended, and 0 before the start."""
    if state.phase == "waiting" or None in state.chickens:
        return 0
    ended_by_a_turn = state.result and state.result.reason in _ENDINGS_BY_A_TURN
    return state.ply if ended_by_a_turn else state.ply + 1


def status_text(state: DuelState, seat: int | None, latest: str) -> tuple[Text, str]:
    if state.phase == "waiting":
        return chip("WAITING", MUTED), sentence("duel.waiting", state)
    if state.phase == "over":
        return chip(verdict(state, seat), YOLK), sentence("result", state)
    colour = side_of(state.turn, seat).colour
    if state.turn != seat:
        return chip(printable(headline(state, seat)), colour), latest
    prompt = sentence("prompt", state, viewer=seat)
    return chip(verdict(state, seat), colour), f"{prompt} {latest}".strip()


def notice_text(state: DuelState, seat: int | None, rating: str, *news: str) -> Text:
    lines = []
    if state.result:
        lines.append(Text(" ".join(verdict(state, seat)), f"bold {YOLK}"))
        lines += [Text(printable(line)) for line in (_score(state, seat), rating) if line]
    elif state.phase == "playing":
        lines += (Text(printable(warning)) for warning in warnings(state, seat))
    lines += (Text(printable(line), "bold") for line in news if line)
    return Text("\n").join(lines)


def new_rating(record: RecordPage, code: str, rules: str) -> str:
    """Returns a line on the player's new rating, or nothing if the duel did not count."""
    change = next((game.rating_change for game in record.games if game.room == code), None)
    rating = next((rating for rating in record.ratings if rating.rules == rules), None)
    if change is None or rating is None:
        return ""
    return sentence("rating", **asdict(rating), change=f"{change:+}")


def _score(state: DuelState, seat: int | None) -> str:
    if state.score is None:
        return ""
    ahead, behind = sorted(state.score, reverse=True)
    leader = state.score.index(ahead)
    if ahead == behind:
        return f"Level at {ahead}-{behind}"
    if seat is None:
        return f"{seat_name(state, leader)} leads {ahead}-{behind}"
    return f"You lead {ahead}-{behind}" if leader == seat else f"You trail {behind}-{ahead}"
