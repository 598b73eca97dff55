"""Events and results as sentences, for the screens' log and for plain mode."""

from fowlplay_protocol import events
from fowlplay_protocol.coach import Advice, Mark
from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import DuelState, Turn, TurnAction
from fowlplay_protocol.island import FATE_MESSAGES, AnimalState, IslandState
from fowlplay_protocol.party import PartyState
from fowlplay_protocol.replies import RoomSummary, State

_CALLED_OFF = {
    "aborted": "It was called off.",
    "expired": "It was called off after a long wait.",
    "deserted": "It was called off because nobody came back.",
    "server_error": "It was called off because of a fault in the server.",
}
_WINS = {
    "knockout": "{winner} wins by a knock-out.",
    "round_limit": "{winner} wins on hit points, after too long without a hit.",
    "exhausted": "{winner} wins: {loser} idled its last hit point away.",
    "resigned": "{winner} wins: {loser} resigned.",
    "timeout": "{winner} wins: {loser} ran out of time.",
    "abandoned": "{winner} wins: {loser} did not come back.",
    "idle": "{winner} wins: {loser} stopped playing.",
}
_DRAWS = {
    "round_limit": "A draw: too long without a hit, and level on hit points.",
    "agreed": "A draw, by agreement.",
    **_CALLED_OFF,
}

IDLE_WARNING = "Move or land a hit, or lose 1 HP."
_WARN_AT_QUIET_TURNS = 20
LINK_LOST = "Link lost. Reconnecting..."
REMOVED = "The host has removed you from this room."


def narrate(event: events.Event, state: State) -> str | None:
    """A sentence for `event`, which came with `state`, or None if it is not worth one."""
    match event:
        case events.Joined(name=name):
            return f"{name} joins."
        case events.Left(name=name):
            return f"{name} leaves."
        case events.Removed(name=name):
            return f"The host removes {name}."
    if isinstance(state, DuelState):
        return _narrate_duel(event, state)
    if isinstance(state, PartyState):
        return _narrate_party(event, state)
    return _narrate_island(event, state)


def _narrate_duel(event: events.Event, state: DuelState) -> str | None:
    who = seat_name(state, getattr(event, "seat", 0))
    match event:
        case events.Started():
            return "The duel begins."
        case events.Moved(start=start, end=end):
            return f"{who} is blocked." if start == end else f"{who} moves to {square(end)}."
        case events.Turned(direction=direction):
            return f"{who} turns {direction}."
        case events.Fired(hit=hit):
            return f"{who} fires and {'hits!' if hit else 'misses.'}"
        case events.Hit(damage=damage, absorbed=absorbed, hp=hp):
            soaked = f" ({absorbed} absorbed)" if absorbed else ""
            return f"{who} loses {damage} HP{soaked}, {hp} left."
        case events.Pushed(end=end):
            return f"{who} is knocked to {square(end)}."
        case events.UsedSpecial(name=name):
            return f"{who} uses {name}."
        case events.Healed(amount=amount, hp=hp):
            return f"{who} heals {amount} HP, to {hp}."
        case events.Idled(damage=damage, hp=hp) if damage:
            return f"{who} idles and loses {damage} HP, {hp} left."
        case events.OfferedDraw():
            return f"{who} offers a draw."
        case events.Ended():
            return duel_result(state)
    return None


def _narrate_island(event: events.Event, state: IslandState) -> str | None:
    match event:
        case events.AnimalAdded(name=name, seat=seat):
            return f"{seat_name(state, seat)} brings {name}."
        case events.Started():
            return f"Round {state.round} begins." if state.round else "The walk begins."
        case events.MetFate(name=name, fate=fate):
            return f"{name}: {FATE_MESSAGES[fate]}"
        case events.Ended() if state.called_off:
            return called_off(state.called_off)
    return None


def _narrate_party(event: events.Event, state: PartyState) -> str | None:
    match event:
        case events.Started():
            return "The party begins."
        case events.RoundBegan(round=round, keeper=keeper):
            return f"Round {round} of {state.rounds}: {seat_name(state, keeper)} keeps the cats."
        case events.GotReady(seat=seat):
            return f"{seat_name(state, seat)} is ready."
        case events.WalkBegan(stand_ins=seats):
            late = ", ".join(seat_name(state, seat) for seat in seats)
            return f"Off they go!{late and f' A stand-in plays for {late}, for no points.'}"
        case events.RoundScored():
            return round_result(state)
        case events.Ended():
            return party_result(state)
    return _narrate_island(event, state)


def round_result(state: PartyState) -> str:
    fates = [animal.fate for animal in state.animals]
    keeper = next(score for score in state.scores if score.seat == state.keeper)
    tally = f"{fates.count('escaped')} escaped, {fates.count('eaten')} eaten"
    return f"{tally}. {seat_name(state, keeper.seat)} gets {keeper.gained} as the keeper."


def party_result(state: PartyState) -> str:
    if state.called_off:
        return called_off(state.called_off)
    winners = [seat_name(state, score.seat) for score in state.scores if score.place == 1]
    first, second, *_ = state.scores
    if len(winners) > 1:
        return f"{' and '.join(winners)} share the win, with {first.points} points."
    tie_break = ", by the shorter escapes" * (first.points == second.points)
    return f"{winners[0]} wins with {first.points} points{tie_break}."


def duel_result(state: DuelState) -> str:
    """How a finished duel ended. A reason that this release does not know is shown as it is."""
    assert state.result
    winner, reason = state.result.winner, state.result.reason
    if winner is None:
        return _DRAWS.get(reason, f"Nobody wins ({reason}).")
    names = {"winner": seat_name(state, winner), "loser": seat_name(state, 1 - winner)}
    return _WINS.get(reason, "{winner} wins ({reason}).").format(reason=reason, **names)


def action_words(action: TurnAction) -> str:
    """As plain mode takes it: `turn up`."""
    return f"turn {action.direction}" if isinstance(action, Turn) else type(action).__name__.lower()


def hint(advice: Advice) -> str:
    return f"Hint: {action_words(advice.action)}."


def verdict_on(mark: Mark, state: DuelState) -> tuple[str, str]:
    """What a marked turn cost, and what would have been better."""
    cost = "the duel" if mark.lost_game else f"{mark.hp_lost} HP"
    played = f'{seat_name(state, mark.seat)}\'s "{action_words(mark.played)}"'
    return f"Turn {mark.ply + 1}: {played} cost {cost}.", f"Better: {action_words(mark.better)}."


def called_off(reason: str) -> str:
    return _CALLED_OFF.get(reason, f"It was called off ({reason}).")


def animal_result(animal: AnimalState) -> str:
    assert animal.fate
    return f"{animal.name}: {FATE_MESSAGES[animal.fate]}"


def seat_name(state: State, seat: int) -> str:
    if isinstance(state, DuelState):
        names = [chicken.name if chicken else None for chicken in state.chickens]
    else:
        names = list(state.members)
    return (names[seat] if 0 <= seat < len(names) else None) or "Somebody"


def room_players(room: RoomSummary, between: str = ", ") -> str:
    """Returns who is in a listed room. The server names only the first few of a crowd."""
    count = len(room.players) if room.seated is None else room.seated
    names = between.join(room.players)
    if count > len(room.players) > 0:
        names += f" and {count - len(room.players)} more"
    return f"{count}: {names}" if count > 2 and names else names


def own_place(state: PartyState, seat: int | None) -> str:
    """Returns a sentence on where a player stands in a party, or nothing for a watcher."""
    for score in state.scores:
        if score.seat == seat:
            return f"You are in place {score.place} of {len(state.scores)}."
    return ""


def square(at: Square) -> str:
    return f"{at[0]},{at[1]}"


def minutes(ms: int) -> str:
    """As a clock shows it. It rounds up, so 0:00 means that the time really has run out."""
    whole, seconds = divmod(-(-ms // 1000), 60)
    return f"{whole}:{seconds:02}"


def link_news(connected: bool) -> str:
    return "Connected again." if connected else LINK_LOST


def quiet_warning(state: DuelState) -> str:
    """Empty until the round limit is near."""
    if (left := state.quiet_turns_left) is None or left > _WARN_AT_QUIET_TURNS:
        return ""
    turns = "1 more turn" if left == 1 else f"{left} more turns"
    return f"{turns} with no hit, and hit points decide."
