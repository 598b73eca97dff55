"""The screen of the ladder's rivals."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList

from fowlplay_client.games.duel.alone import play_rung, rival_row
from fowlplay_client.screens.breeds import BreedForm
from fowlplay_client.screens.dialog import ListForm
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.palette import YOLK
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_client.session.profile import read_profile
from fowlplay_protocol.progress import Rung
from fowlplay_protocol.text import printable


class Ladder(ListForm):
    """Lists the rivals from the top one down, with the cursor on the player's next."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("b", "breed"), Binding("f", "free_duel")]

    def __init__(self, free_duel: Callable[[], Page]) -> None:
        keys = Key("↑↓", "rival", "browse(1)"), Key("b", "your breed", "breed")
        super().__init__("The ladder", "play", *keys, Key("f", "free duel", "free_duel"))
        self._free_duel = free_duel
        self._rivals: list[Rung] = []
        self._line = TextView(id="about")

    def contents(self) -> ComposeResult:
        yield from (self.rows, self._line)

    def on_mount(self) -> None:
        self._loading = self.run_worker(self.report(self._fill))

    async def _fill(self) -> str:
        async with self.fowlplay.launcher.connect() as client:
            progress = await client.progress()
        self._rivals = progress.rivals[::-1]
        rows = (
            Text(printable(f" {rival_row(rival)}") + "◄ next" * (rival.rung == progress.next_rung))
            for rival in self._rivals
        )
        self.rows.refill(rows, len(self._rivals) - progress.next_rung)
        breed = printable(read_profile().breed or "plain")
        return f"Fuse rules, and your chicken is {breed}. A win without hints earns a ★."

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        rival = self._rivals[event.option_index]
        name = f"{printable(rival.name)}: ", f"bold {YOLK}"
        self._line.show(Text.assemble(name, printable(rival.line)))

    @property
    def _rung(self) -> int | None:
        rival = self.rows.picked(self._rivals)
        return rival.rung if rival else None

    async def submit(self) -> None:
        await self._loading.wait()
        self.go_to(await play_rung(self.fowlplay.launcher, rung=self._rung))

    def action_breed(self) -> None:
        play = partial(play_rung, self.fowlplay.launcher, rung=self._rung)
        self.app.push_screen(BreedForm("Your breed", "play", play, "fuse"))

    def action_free_duel(self) -> None:
        self.go_to(self._free_duel())
