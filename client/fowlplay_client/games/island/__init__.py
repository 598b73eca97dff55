"""The island, across which farm animals walk past two cats to a bridge."""

from fowlplay_client.games.game import Game
from fowlplay_client.games.island.checks import check_island
from fowlplay_client.games.island.plain import describe_walk, plain_island
from fowlplay_client.games.island.questions import PLAIN_MENU
from fowlplay_client.session.hosted import OpenHosted

GAME = Game(
    name="island",
    room_class=OpenHosted,
    plain_room=plain_island,
    plain_menu=PLAIN_MENU,
    describe=describe_walk,
    check_update=check_island,
)
