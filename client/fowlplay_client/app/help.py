"""The help dialog: keys, signs, rules and breeds."""

from textual.app import ComposeResult

from fowlplay_client.games import GAMES, game_of
from fowlplay_client.screens.dialog import BACK, Dialog
from fowlplay_client.screens.game_screens import help_section
from fowlplay_client.screens.hosted import HOST_HELP
from fowlplay_client.screens.room import RoomScreen
from fowlplay_client.screens.widgets import Key

_CHAT_KEYS = {
    "t": "open the chat line, in any room; a click on the chat does too",
    "enter, esc": "send the line; go back to the game and keep it for later",
    "↑ ↓": "while the line is open, scroll to what was said earlier",
    "tab": "while the line is open, mute or unmute somebody",
}
_CHAT_RULES = "Players see the lines marked (watching) only once the game is over."
_REPLAY_KEYS = {
    "p": "replay a game that has just ended",
    "← →, space": "step; play or pause",
    "g": "jump to a step; home and end go to the first and the last",
    "n, p": "in a review, the next and the previous mark",
    "e": "export it to a file, which needs no server to be shown",
}
_RATING_RULES = (
    "Only quick matches are rated, and each rule set has its own ratings. A duel that is called"
    " off does not count. Your record is kept by the server: to have it on another machine, take"
    " your key there."
)
_COMMON_KEYS = {
    "c": "copy the join line, while you wait for others",
    "esc": "go back, or to the menu; you stay in your game",
    "k": "before the start, give up your seat or call your game off",
    "q, ctrl+c": "quit; a game under way keeps your seat for a while",
}


class Help(Dialog):
    def __init__(self) -> None:
        super().__init__("How to play", Key("↑↓", "scroll", "page"), BACK)

    def contents(self) -> ComposeResult:
        rooms = [each.room for each in self.app.screen_stack if isinstance(each, RoomScreen)]
        playing = game_of(rooms[-1].state) if rooms else None
        for game in sorted(GAMES.values(), key=lambda game: game is not playing):
            yield from game.screens.help()
        yield from help_section("The host of an island, a party or a tournament", HOST_HELP)
        yield from help_section("Chat", _CHAT_KEYS, _CHAT_RULES)
        yield from help_section("Replays", _REPLAY_KEYS)
        yield from help_section("Ratings", {}, _RATING_RULES)
        yield from help_section("Everywhere", _COMMON_KEYS)

    def on_mount(self) -> None:
        contents = self.query_one("#contents")
        contents.can_focus = True
        contents.focus()

    def action_page(self) -> None:
        self.query_one("#contents").scroll_page_down()
