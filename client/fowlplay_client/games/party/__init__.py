"""The island party. It builds on the island's board and its hosting."""

from fowlplay_client.games.game import Game
from fowlplay_client.games.party.checks import check_party
from fowlplay_client.games.party.plain import PLAIN_MENU, PlainParty, describe_party
from fowlplay_client.session.hosted import OpenHosted

GAME = Game(
    name="party",
    room_class=OpenHosted,
    plain_room=PlainParty,
    plain_menu=PLAIN_MENU,
    describe=describe_party,
    check_update=check_party,
)
