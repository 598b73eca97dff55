"""The tournament. Its boards are duels, which it shows with the duel's screen and plain mode."""

from fowlplay_client.games.game import Game
from fowlplay_client.games.tournament.checks import check_tournament
from fowlplay_client.games.tournament.open_tournament import OpenTournament, host_tournament
from fowlplay_client.games.tournament.plain import PlainTournament
from fowlplay_client.games.tournament.text import describe_frame
from fowlplay_client.plain.setup import setup_item

_HOST = setup_item("tournament", "Host a tournament", host_tournament)

GAME = Game(
    name="tournament",
    room_class=OpenTournament,
    plain_room=PlainTournament,
    plain_menu={"last": {"tournament": _HOST}},
    describe=describe_frame,
    check_update=check_tournament,
    restore=OpenTournament.restore,
    takes_latecomers=True,
)
