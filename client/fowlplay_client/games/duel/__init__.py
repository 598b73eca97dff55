"""The chicken duel."""

from fowlplay_client.games.duel.checks import check_duel
from fowlplay_client.games.duel.open_duel import OpenDuel
from fowlplay_client.games.duel.plain import PlainDuel
from fowlplay_client.games.duel.plain_menu import PLAIN_MENU
from fowlplay_client.games.duel.text import describe_duel
from fowlplay_client.games.game import Game

GAME = Game(
    name="duel",
    room_class=OpenDuel,
    plain_room=PlainDuel,
    plain_menu=PLAIN_MENU,
    describe=describe_duel,
    check_update=check_duel,
    has_coach=True,
    between_players=" v ",
)
