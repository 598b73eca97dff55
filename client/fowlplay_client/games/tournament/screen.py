"""The screens of a live tournament and of its replay."""

import asyncio
import math
import time
from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client import SitOut, TournamentState, Update
from fowlplay_client.games.tournament.boards import BoardScreen, FeaturedBoard
from fowlplay_client.games.tournament.dialogs import BoardsForm, BotFailuresDialog, EntrantsForm
from fowlplay_client.games.tournament.open_tournament import OpenTournament
from fowlplay_client.games.tournament.panel import Overview
from fowlplay_client.screens.board import BoardStyle
from fowlplay_client.screens.hosted import HostedScreen
from fowlplay_client.screens.palette import ALARM, BLUE, MUTED, YOLK, chip
from fowlplay_client.screens.replay import ReplayScreen
from fowlplay_client.screens.room import RoomScreen
from fowlplay_client.screens.themes import preferences
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_client.session.hosted import seconds_left
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.text import printable

_CHECK_SECONDS = 0.1
_RETRY_SECONDS = 1
_RESULT_SECONDS = 2  # for which a duel's end stays in sight, even if the next is due
_WITH_A_BOARD = 110, 34  # columns and lines


class TournamentReplay(ReplayScreen[TournamentState]):
    BOARD = BoardStyle(0, lambda before, after: None)

    def middle(self) -> ComposeResult:
        self._overview = Overview()
        yield self._overview

    def on_mount(self) -> None:
        self.call_after_refresh(self._redraw)  # once it knows how many pages there are

    def draw(self, update: Update[TournamentState], viewer: int | None) -> None:
        members = dict(enumerate(update.state.members))
        self._overview.show(update.state, None if viewer is None else members.get(viewer))


class TournamentScreen(HostedScreen[TournamentState]):
    """The standings and the games. It stays under a duel's screen, to fetch the player from it."""

    opened: OpenTournament
    DEFAULT_CSS = """
    TournamentScreen #notes { padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    """
    BOARD, REPLAY = TournamentReplay.BOARD, TournamentReplay
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w,enter", "pick_board"),
        Binding("i", "tie_breaks"),
        Binding("o", "sit_out"),
        Binding("b", "bot_failures"),
        Binding("pageup,up,left", "turn_pages(-1)"),
        Binding("pagedown,down,right", "turn_pages(1)"),
    ]

    def __init__(self, opened: OpenTournament) -> None:
        super().__init__(opened)
        self._featured, self._notes = FeaturedBoard(self.board), TextView(id="notes")
        self._overview = Overview(self._featured)
        self._visited: BoardScreen | None = None
        self._picked: str | None = None  # the duel that the player has asked to watch

    # Drawing

    def middle(self) -> ComposeResult:
        yield self._overview
        yield self._notes

    def redraw(self) -> None:
        if not self._is_visiting:
            super().redraw()

    def draw(self) -> None:
        opened, state = self.opened, self.room.state
        self._overview.show(state, opened.entrant.name if opened.entrant else None)
        duel = opened.duel if self._has_room_for_a_board and state.stage == "duels" else None
        self._featured.show(duel.room.state if duel else None)
        notes = []
        if opened.invites and state.phase == "playing":
            verb = "Join or watch" if state.takes_entrants and state.entry != "closed" else "Watch"
            notes.append(Text.assemble(f"{verb}: ", (opened.link, YOLK), ("  (z: QR code)", MUTED)))
        if failures := opened.bot_failures:
            notes.append(Text(printable(f"Bots (b: all {len(failures)}): {failures[-1]}"), ALARM))
        self._notes.show_or_hide(Text("\n").join(notes))

    def game_status(self) -> tuple[Text, str]:
        state, entrant = self.room.state, self.opened.entrant
        stage = sentence("tournament.stage", state)
        place = sentence("place", state, viewer=self.room.seat)
        if state.phase == "waiting":
            then = "Press s to start when all are here." if self.room.is_host else stage
            return chip("GATHERING", MUTED), f"{self.latest} {then}".lstrip()
        if state.called_off:
            return chip("CALLED OFF", MUTED), stage
        if state.phase == "over":
            return chip("FINISHED", YOLK), place or stage
        if state.stage == "too_few" and state.ms_left is not None:
            return chip(f"ENDS IN {math.ceil(seconds_left(self.room) / 60)} MIN", ALARM), stage
        if entrant and entrant.sits_out:
            return chip("SITTING OUT", ALARM), sentence("tournament.sits_out")
        if state.stage == "duels":
            left = sum(not pairing.result for pairing in state.pairings)
            pauses = state.paused and state.round < state.rounds
            then = "A pause follows." if pauses else "" if place else self.latest
            return chip(f"{left} IN PLAY", BLUE), f"{place} {then}".strip()
        if state.ms_left is None:
            return chip("PAUSED" if state.paused else "WAITING", MUTED), stage
        return chip(f"NEXT ROUND IN {math.ceil(seconds_left(self.room))}", YOLK), place or stage

    def keys(self) -> Iterator[Key]:
        state, entrant = self.room.state, self.opened.entrant
        yield from self.host_keys()
        if entrant and "sit_out" in self.room.offers:
            yield Key("o", "come back" if entrant.sits_out else "sit out", "sit_out")
        if state.round:
            yield Key("w", "watch", "pick_board")
            yield Key("i", "tie-breaks", "tie_breaks")

    # Going to duels

    def on_mount(self) -> None:
        self.run_worker(self._go_between_boards())

    async def _go_between_boards(self) -> None:
        """Makes every change of board, one at a time, so that no two can cross."""
        while self.fowlplay.opened is self.opened:  # from the menu, the player stays in their duel
            is_done = await self.attempt(self._change_board())
            await asyncio.sleep(_CHECK_SECONDS if is_done else _RETRY_SECONDS)

    async def _change_board(self) -> None:
        opened, (picked, self._picked) = self.opened, (self._picked, None)
        if own := opened.duel_to_play:
            if not self._shows_a_fresh_result:
                await self._show_duel(own)
                if preferences().bell:
                    self.app.bell()
        elif picked:
            await self._show_duel(picked)
        elif not self._is_visiting:
            in_play = [p.room for p in self.room.state.pairings if p.room and not p.result]
            if not (in_play and self._has_room_for_a_board):
                await opened.end_visit()
            elif not (opened.duel and opened.duel.room.code in in_play):
                await opened.visit(in_play[0])

    async def _show_duel(self, code: str) -> None:
        duel = await self.opened.visit(code)
        rooms = [each for each in self.app.screen_stack if isinstance(each, RoomScreen)]
        chat = rooms[-1].chat if rooms else self.chat
        with self.app.batch_update():
            while self in self.app.screen_stack[:-1]:
                self.app.pop_screen()  # not awaited, so that no key finds the screens below
            if self.fowlplay.opened is self.opened:
                self._visited = BoardScreen(duel, self.room.state.round)
                self._visited.chat.go_on_from(chat)
                await self.app.push_screen(self._visited)

    @property
    def _is_visiting(self) -> bool:
        return self._visited in self.app.screen_stack

    @property
    def _shows_a_fresh_result(self) -> bool:
        board = self._visited if self._is_visiting else None
        if board is None or board.room.seat is None:
            return False
        return board.ended_at is not None and time.monotonic() < board.ended_at + _RESULT_SECONDS

    @property
    def _has_room_for_a_board(self) -> bool:
        return all(has >= needs for has, needs in zip(self.app.size, _WITH_A_BOARD, strict=True))

    # Keys

    def action_pick_board(self) -> None:
        def watch(code: str) -> None:
            self._picked = code

        if self.room.state.round:
            self.app.push_screen(BoardsForm(self.room.state, self.opened.client.name, watch))

    def action_tie_breaks(self) -> None:
        if self.room.state.round:
            self.app.push_screen(EntrantsForm(self.room, self.opened.client.name))

    def action_bot_failures(self) -> None:
        if self.opened.bot_failures:
            self.app.push_screen(BotFailuresDialog(self.opened.bot_failures))

    def action_sit_out(self) -> None:
        if (entrant := self.opened.entrant) and "sit_out" in self.room.offers:
            self.send(SitOut(on=not entrant.sits_out))

    def action_turn_pages(self, by: int) -> None:
        self._overview.turn_pages(by)

    @property
    def _can_share(self) -> bool:
        return bool(self.opened.invites)
