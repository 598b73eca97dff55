"""Keys, signs, rules and breeds, on `?`."""

from rich.text import Text
from textual.app import ComposeResult

from fowlplay_client import DuelState, IslandState, PartyState
from fowlplay_client.screens.breeds import HEADINGS, breed_description, breed_row
from fowlplay_client.screens.dialog import BACK, Dialog
from fowlplay_client.screens.palette import MUTED, YOLK
from fowlplay_client.screens.widgets import Key, TextView, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.replies import State

_DUEL_KEYS = {
    "← ↑ ↓ →": "the way you face moves, another way turns (or wasd, hjkl)",
    "space": "fire",
    "e": "use your breed's special",
    "r, o, x": "resign; offer or accept a draw; abort at the start. All ask",
    "i, v": "a hint, against the computer; the coach's review, at the end",
    "enter": "at the end: offer or take a rematch; a watcher follows it",
    "g": "skip the guide, in the guided duel",
    "1► 2◄": "a chicken: its number, and the way it faces",
    "+ and !": "where your shot would land, and your rival's",
    "∙∙∙ and >*<": "the last move's footprints; where the last shot fell",
    "zz, idle!": "egg rules: the free idle turn is used; the next costs 1 HP",
}
_ISLAND_KEYS = {
    "a, f": "add an animal; add several, with moves from a file",
    "s": "start the walk, if you are the host",
    "x": "remove a member, if you are the host",
    "↑ ↓": "scroll the list of animals",
    "1, x3": "an animal, by its number; three on one square",
    "† ✓ ≈ …": "eaten, escaped, drowned, starved",
}
_PARTY_KEYS = {
    "s, x": "start the party, and remove a member, if you are the host",
    "← ↑ ↓ →": "draw your route, or move the keeper's cursor (or udlr)",
    "space": "as the keeper, hide a cat; a click on a square does either",
    "backspace": "take back a step or a cat",
    "enter": "lock your choice in",
    "pgup, pgdn": "scroll the scoreboard",
}
_CHAT_KEYS = {
    "t": "open the chat line, in any room; a click on the chat does too",
    "enter, esc": "send the line; go back to the game and keep it for later",
    "↑ ↓": "while the line is open, scroll to what was said earlier",
    "tab": "while the line is open, mute or unmute somebody",
}
_CHAT_RULES = ("Players see the lines marked (watching) only once the game is over.",)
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
    " your key there.",
)
_COMMON_KEYS = {
    "c": "copy the join line, while you wait for others",
    "esc": "go back, or to the menu",
    "q, ctrl+c": "quit; a game under way keeps your seat for a while",
}


class Help(Dialog):
    def __init__(self, playing: State | None) -> None:
        """The game that is being played comes first."""
        super().__init__("How to play", Key("↑↓", "scroll", "page"), BACK)
        self._playing = playing
        self._breeds = TextView("Asking the server for its breeds…", classes="paragraph")

    def contents(self) -> ComposeResult:
        duel = [
            *_section("The duel", _DUEL_KEYS, tuple(sentence("rules.duel").splitlines())),
            _heading("Breeds"),
            self._breeds,
        ]
        island = _section("The island", _ISLAND_KEYS, tuple(sentence("rules.island").splitlines()))
        party = _section(
            "The island party", _PARTY_KEYS, tuple(sentence("rules.party").splitlines())
        )
        games = {DuelState: duel, PartyState: party, IslandState: island}
        for kind in sorted(games, key=lambda kind: kind is not type(self._playing)):
            yield from games[kind]
        yield from _section("Chat", _CHAT_KEYS, _CHAT_RULES)
        yield from _section("Replays", _REPLAY_KEYS, ())
        yield from _section("Ratings", {}, _RATING_RULES)
        yield from _section("Everywhere", _COMMON_KEYS, ())

    def on_mount(self) -> None:
        contents = self.query_one("#contents")
        contents.can_focus = True
        contents.focus()
        self.run_worker(self._load_breeds())

    def action_page(self) -> None:
        self.query_one("#contents").scroll_page_down()

    async def _load_breeds(self) -> None:
        try:
            breeds = (await self.fowlplay.info()).breeds
        except CLIENT_ERRORS as error:
            self._breeds.show(error_text(error))
            return
        table = [Text(HEADINGS, MUTED), *(Text(breed_row(breed)) for breed in breeds)]
        self._breeds.show(Text("\n").join([*table, Text(), *map(breed_description, breeds)]))


def _heading(title: str) -> TextView:
    return TextView(title, classes="heading")


def _section(title: str, keys: dict[str, str], rules: tuple[str, ...]) -> list[TextView]:
    table = Text("\n").join(Text.assemble((f"{k:<12}", YOLK), does) for k, does in keys.items())
    paragraphs = [table, *map(Text, rules)]
    return [_heading(title), *(TextView(t, classes="paragraph") for t in paragraphs if t)]
