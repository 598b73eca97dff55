"""The coach's sentences. Each claim is read off a forecast, so it is true of the real rules."""

from collections.abc import Sequence

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Fire, Move, Turn
from fowlplay_protocol.events import Burned, Healed, Hit, Idled
from fowlplay_protocol.narration import counted
from fowlplay_server.duel.coach.forecast import Forecast, is_about_territory, reached_first
from fowlplay_server.duel.computer.pathfinding import NO_ROUTE, turns_to_line_up

_NOTABLE = 4  # squares, before a difference is worth a mention
_BETTER = 0.25  # hit points, likewise


def why_marked(
    played: Forecast, better: Forecast, names: Sequence[str], lost_game: bool
) -> str | None:
    """Explains a mistake. Returns None if it has no clear cause, and so would teach nothing."""
    enemy = names[1 - played.seat]
    if cause := _harm_and_remedy(played, better, names[played.seat], enemy):
        harm, remedy = cause
    elif lost_game and played.games[-1].result:
        harm, remedy = f"gave {enemy} a forced win", "holds out"
    else:
        return None
    gain = "hit, but " if played.event(Hit) else ""
    cost = ", which lost the duel" if lost_game else ""
    return _sentence(f"{_action_phrase(played)} {gain}{harm}{cost}; {_proposal(better)} {remedy}")


def why_advised(advised: Forecast, others: Sequence[Forecast]) -> str:
    why = f"{_proposal(advised)} {_benefit(advised, others)}"
    if (idled := advised.event(Idled)) and idled.damage:
        why += ", but costs a hit point for idling"
    after = advised.games[1]
    hp = after.enemy.hp
    if any(after.after(reply).mover.hp < hp for reply in after.legal_actions()):
        why += ". Your rival can then hit you"
    return _sentence(why)


def why_behind(played: Forecast, better: Forecast, name: str) -> str:
    """Names the last turn at which the loser was not behind."""
    where = f"{name} fell behind for good at turn {played.games[0].ply + 1}"
    if better.score - played.score < _BETTER:
        return f"{where}, after {_action_phrase(played)}, though the coach saw nothing better then."
    return f"{where}, by {_action_phrase(played)}; {_proposal(better)} was better."


def _harm_and_remedy(
    played: Forecast, better: Forecast, me: str, enemy: str
) -> tuple[str, str] | None:
    seat, after = played.seat, played.games[1]
    hit, hit_anyway = played.first_hit_on(seat), better.first_hit_on(seat)
    strikes = f"hits {enemy}" if better.first_hit_on(1 - seat) == 0 else None
    idling, idling_anyway = played.first_paid_idling(), better.first_paid_idling()

    if idling == 0 and idling_anyway != 0:
        return f"cost {me} a hit point for idling twice running", strikes or "costs nothing"
    if hit == 1 and hit_anyway != 1:
        shooter = after.chickens[1 - seat]
        if played.path[1] in shooter.aim(after.shot):
            how = "stepped into" if played.moves else f"left {me} in"
            harm = f"{how} {enemy}'s line of fire"
        elif shooter.would_hit(after.chickens[seat], after.shot):
            return f"left {me}'s fuse in {enemy}'s line of fire", strikes or "keeps it safe"
        else:
            harm = f"left {me} within reach of {enemy}'s {shooter.special}"
        in_it = played.path[0] in shooter.aim(after.shot)
        return harm, strikes or ("gets out of it" if in_it else "stays out of it")
    if played.cut_off and (kept := better.space(seat)) >= (left := played.space(seat)) + _NOTABLE:
        squares = f"{counted(left, 'free square')} to {enemy}'s {played.space(1 - seat)}"
        return f"left {me} walled in by eggs, with {squares}", f"keeps {kept} in reach"
    if hit is not None and hit_anyway is None:
        lit = _lit_fuse(played, hit)
        where = f"on {me}'s fuse at {_square(lit)}" if lit else f"at {_square(played.path[hit])}"
        harm = f"let {enemy} force a hit {where} within {counted((hit + 1) // 2, 'turn')}"
        return harm, strikes or "avoids it"
    if strikes and played.first_hit_on(1 - seat) != 0:
        target = f" at {enemy}'s fuse" if _lit_fuse(better, 0) else ""
        return f"passed up a shot{target}", strikes
    if idling is not None and (idling_anyway is None or idling < idling_anyway):
        where = _square(played.path[idling + 1])
        return f"left {me} stuck at {where}, paying for idle turns", "keeps going for longer"
    if (result := played.games[-1].result) and result.reason == "round_limit":
        return f"let the round limit run out with {enemy} ahead", "keeps the duel open"
    if hit is not None:
        return f"gave {enemy} the better of the exchange of shots", "comes out of it healthier"
    return None


def _benefit(advised: Forecast, others: Sequence[Forecast]) -> str:
    seat, after = advised.seat, advised.games[1]
    mine, enemy = after.chickens[seat], after.chickens[1 - seat]
    strike, struck = advised.first_hit_on(1 - seat), advised.first_hit_on(seat)

    if hit := advised.event(Hit):
        how = "lights your rival's fuse and " if _lit_fuse(advised, 0) else ""
        if not hit.hp:
            return f"{how}knocks your rival out"
        return how + (f"hits for {hit.damage}" if hit.damage else "uses up your rival's guard")
    if healed := advised.event(Healed):
        return f"wins back {counted(healed.amount, 'hit point')}"
    if advised.outcome:
        return "wins by force" if advised.outcome > 0 else "holds out as long as anything does"
    if struck != 1 and any(other.first_hit_on(seat) == 1 for other in others):
        in_it = advised.path[0] in enemy.aim(after.shot)
        if after.board.has_fuses and not in_it:
            return "keeps you and your fuse out of your rival's line of fire"
        return f"{'gets' if in_it else 'keeps'} you out of your rival's line of fire"
    if strike is not None and (struck is None or strike < struck):
        target = " on your rival's fuse" if _lit_fuse(advised, strike) else ""
        return f"sets up a hit{target} in {counted(strike // 2, 'turn')}"
    if not mine.idle_warning and advised.games[0].mover.idle_warning:
        return "ends your idling, which would now cost a hit point"
    if is_about_territory(after):
        yours, theirs = reached_first(after, seat), reached_first(after, 1 - seat)
        squares = counted(yours, "free square")
        return f"plays for room: you are nearer to {squares}, your rival to {theirs}"
    if struck is not None:
        return "makes the best of an exchange of shots"
    if after.board.has_fuses:
        if mine.would_hit(enemy, after.shot):
            is_direct = enemy.square in mine.aim(after.shot)
            return "takes aim at your rival" if is_direct else "takes aim at your rival's fuse"
        return "keeps you and your fuse out of your rival's line of fire"
    turns = turns_to_line_up(mine, enemy.square, after.shot)
    if turns == NO_ROUTE:
        return "is safe for now"
    if turns == 0:
        return "takes aim at your rival"
    return (
        f"is safe, and leaves you {counted(turns, 'turn')} from a shot at {_square(enemy.square)}"
    )


def _lit_fuse(forecast: Forecast, turn: int) -> Square | None:
    """Returns where that turn's shot met a fuse, unless it met the chicken first."""
    burned = forecast.event(Burned, turn)
    return burned.struck if burned and burned.struck in burned.squares else None


def _proposal(forecast: Forecast) -> str:
    """Names the action, and says so if a missed shot or a blocked move is only a way to wait."""
    waits = isinstance(forecast.action, Fire | Move) and not forecast.moves
    if waits and not forecast.event(Hit):
        return f"waiting a turn by {_action_phrase(forecast)}"
    return _action_phrase(forecast)


def _action_phrase(forecast: Forecast) -> str:
    chicken = forecast.games[1].chickens[forecast.seat]
    match forecast.action:
        case Turn(direction):
            return f"turning {direction}"
        case Fire():
            return "firing"
        case Move() if forecast.moves:
            return f"moving to {_square(chicken.square)}"
        case Move():
            return "moving with the way blocked"
    return f"the {chicken.special}" + (f" to {_square(chicken.square)}" if forecast.moves else "")


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def _square(square: Square) -> str:
    return f"{square[0]},{square[1]}"
