"""Getting to a shot on a board without eggs, where nothing else brings the chickens together."""

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import TurnAction
from fowlplay_server.duel.computer.routes import NO_ROUTE, turns_to_line_up
from fowlplay_server.duel import Game

ROUTE_STEP = 0.1  # the score of being one turn nearer to a shot


def routes(game: Game) -> dict[TurnAction, int]:
    """For each action, the turns that it would still take to line up."""
    chicken, enemy = game.chickens[game.turn], game.chickens[1 - game.turn]
    avoid: tuple[Square, ...] = ()
    lies_in_wait = len(set(game.trail[-1:-6:-2])) == 1
    if lies_in_wait and enemy.square not in chicken.aim(game.shot):
        line_of_fire = tuple(enemy.aim(game.shot))
        if spare_rounds(game, line_of_fire) > 0:
            avoid = line_of_fire

    turns = {}
    for action in game.legal_actions():
        after = game.copy()
        after.play(action)
        moved = after.chickens[game.turn]
        turns[action] = turns_to_line_up(moved, enemy.square, game.shot, avoid)
        if moved.square in avoid and moved.square != chicken.square:
            turns[action] = NO_ROUTE
    return turns


def spare_rounds(game: Game, avoid: tuple[Square, ...] = ()) -> int:
    """How many rounds it can waste and still line up before the round limit."""
    chicken, enemy = game.chickens[game.turn], game.chickens[1 - game.turn]
    rounds = NO_ROUTE if game.quiet_turns_left is None else game.quiet_turns_left // 2
    return rounds - turns_to_line_up(chicken, enemy.square, game.shot, avoid)
