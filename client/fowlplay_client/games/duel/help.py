"""The duel's sections of the help: the duel on the screen, keys and signs, rules and breeds."""

from rich.text import Text

from fowlplay_client import DuelState
from fowlplay_client.games.duel.text import explain_chickens
from fowlplay_client.screens.breeds import HEADINGS, breed_description, breed_row
from fowlplay_client.screens.game_screens import help_section
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.palette import MUTED
from fowlplay_client.screens.themes import preferences
from fowlplay_client.screens.widgets import TextView, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_client.session.rule_sets import breeds_under
from fowlplay_protocol.forms import RECOMMENDED
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.replies import ServerInfo
from fowlplay_protocol.text import printable

_KEYS = {
    "← ↑ ↓ →": "the way you face moves, another way turns (or wasd, hjkl)",
    "space": "fire",
    "e": "use your breed's special",
    "r, o, x": "resign; offer or accept a draw; abort at the start. All ask",
    "i, v": "a hint, against the computer; the coach's review, at the end",
    "c": "claim the win from an absent friend; copy a slow duel's link",
    "f": "once the winner is certain, have the rest played for you",
    "enter, b": "at the end: go on, or play again; again with another breed",
    "g": "skip the guide, in the guided duel",
    "1► 2◄": "a chicken: its number, and the way it faces",
    "+ and !": "where your shot would land, and your rival's",
    "(1) [2] {&}": "an egg in the fuse of chicken 1, of chicken 2, of both",
    "+HIT+ !HIT!": "your shot would meet a fuse there; your rival's would",
    "∙∙∙ >*< ░░░": "the last footprints, miss, and ashes of a fuse",
    "*→* →→→": "where the last hit struck, and the way that it came",
    "zz, idle!": "the free idle turn is used; the next costs 1 HP",
}


class _Breeds(TextView):
    """Every breed's numbers and description, under the rules being played or last chosen."""

    def on_mount(self) -> None:
        self.run_worker(self._load())

    async def _load(self) -> None:
        app = self.query_ancestor(Page).fowlplay
        state = app.opened.room.state if app.opened else None
        try:
            self.show(
                self.describe(await app.info(), state if isinstance(state, DuelState) else None)
            )
        except CLIENT_ERRORS as error:
            self.show(error_text(error))

    def describe(self, info: ServerInfo, duel: DuelState | None) -> Text:
        rules = duel.rules if duel else preferences().rules or RECOMMENDED
        breeds = breeds_under(info, rules)
        table = [Text(HEADINGS, MUTED), *(Text(breed_row(breed)) for breed in breeds)]
        note = Text(f"Under {printable(sentence('rules_name', rules=rules))}:")
        return Text("\n").join([note, *table, Text(), *map(breed_description, breeds)])


class _ThisDuel(_Breeds):
    """The rules, breeds and status words of the duel on the screen, if there is one."""

    def describe(self, info: ServerInfo, duel: DuelState | None) -> Text:
        self.display = duel is not None
        lines = [sentence(f"intro.{duel.rules}"), "", *explain_chickens(duel, info)] if duel else []
        return Text("\n".join(map(printable, lines)))


def duel_help() -> list[TextView]:
    return [
        _ThisDuel(classes="paragraph"),
        *help_section("The duel", _KEYS, sentence("rules.duel")),
        *help_section("Breeds", {}),
        _Breeds("Asking the server for its breeds…", classes="paragraph"),
    ]
