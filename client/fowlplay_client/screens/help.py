"""Keys, signs, rules and breeds, on `?`."""

from rich.text import Text
from textual.app import ComposeResult

from fowlplay_client.rules_text import DUEL_RULES, ISLAND_RULES
from fowlplay_client.screens.breeds import HEADINGS, breed_row, breed_story
from fowlplay_client.screens.dialog import BACK, Dialog
from fowlplay_client.screens.palette import MUTED, YOLK
from fowlplay_client.screens.widgets import Key, Words, complaint
from fowlplay_client.usher import TROUBLE

_DUEL_KEYS = {
    "← ↑ ↓ →": "the way you face moves, another way turns (or wasd, hjkl)",
    "space": "fire",
    "e": "use your breed's special",
    "r, o, x": "resign; offer or accept a draw; abort at the start",
    "i, v": "a hint, against the computer; the coach's review, at the end",
    "1► 2◄": "a chicken: its number, and the way it faces",
    "+ and !": "where your shot would land, and your rival's",
    "∙∙∙ and >*<": "the last move's footprints; where the last shot fell",
    "zz, idle!": "egg rules: the free idle turn is used, and the next costs 1 HP",
}
_ISLAND_KEYS = {
    "a, f": "add an animal; add several, with moves from a file",
    "s": "start the walk, if you are the host",
    "↑ ↓": "scroll the list of animals",
    "1, x3": "an animal, by its number; three on one square",
    "† ✓ ≈ …": "eaten, escaped, drowned, starved",
}
_COMMON_KEYS = {
    "c": "copy the join line, while you wait for others",
    "esc": "go back, or to the menu",
    "q, ctrl+c": "quit; a game under way keeps your seat for a while",
}


class Help(Dialog):
    def __init__(self, island_first: bool) -> None:
        super().__init__("How to play", Key("↑↓", "scroll", "page"), BACK)
        self._island_first = island_first
        self._breeds = Words("Asking the server for its breeds…", classes="paragraph")

    def contents(self) -> ComposeResult:
        duel = [*_section("The duel", _DUEL_KEYS, DUEL_RULES), _heading("Breeds"), self._breeds]
        island = _section("The island", _ISLAND_KEYS, ISLAND_RULES)
        yield from (island + duel if self._island_first else duel + island)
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
        except TROUBLE as trouble:
            self._breeds.show(complaint(trouble))
            return
        table = [Text(HEADINGS, MUTED), *(Text(breed_row(breed)) for breed in breeds)]
        self._breeds.show(Text("\n").join([*table, Text(), *map(breed_story, breeds)]))


def _heading(title: str) -> Words:
    return Words(title, classes="heading")


def _section(title: str, keys: dict[str, str], rules: tuple[str, ...]) -> list[Words]:
    table = Text("\n").join(Text.assemble((f"{k:<12}", YOLK), does) for k, does in keys.items())
    return [_heading(title), *(Words(t, classes="paragraph") for t in [table, *map(Text, rules)])]
