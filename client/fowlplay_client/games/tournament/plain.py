"""A tournament in plain mode. While a board is visited, its duel prints and takes the words."""

import asyncio
import math
from contextlib import suppress

from msgspec.structs import replace

from fowlplay_client import SitOut, TournamentState, Update
from fowlplay_client.games.duel.plain import PlainDuel
from fowlplay_client.games.tournament import text
from fowlplay_client.games.tournament.open_tournament import OpenTournament
from fowlplay_client.plain.chat import CHAT_HELP
from fowlplay_client.plain.hosted import HOST_WORDS, HostedPlainRoom
from fowlplay_client.plain.room import Opening
from fowlplay_client.plain.terminal import explain, is_typed, say
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.tasks import first_of
from fowlplay_client.session.text import read_number
from fowlplay_protocol.events import BoardScored, Joined, RoundOpened, SatOut
from fowlplay_protocol.narration import sentence

_LOOKING = "standings, games, watch BOARD, back, card NAME"
_OWN_WORDS = {"standings", "games", "watch", "back", "card", "out", "in", "qr", "menu", *HOST_WORDS}
_COMMON_WORDS = {"", "help", "?", "rules", "board", "look", "say", "mute", "unmute"}
_LAST_TURN_SECONDS = 2  # for a duel's own ending, which may come after its score


class _Board(PlainDuel):
    afterwards = ""


class PlainTournament(HostedPlainRoom[TournamentState]):
    opened: OpenTournament
    help = (
        f"Between duels: {_LOOKING} (its tie-breaks).\n"
        "An entrant is taken to each duel, and can type out to sit out, and in to return."
    )
    watching_help = f"You are watching. Words: {_LOOKING}, rules, quit. {CHAT_HELP}"

    def __init__(self, launcher: Launcher, opened: OpenTournament) -> None:
        super().__init__(launcher, opened)
        self._board: _Board | None = None
        self._visit: asyncio.Task[None] | None = None
        self._moving = asyncio.Lock()  # a typed `watch` can meet the start of a round

    async def run(self) -> Opening | None:
        self.opened.remarks += self.opened.unseen_failures
        self.opened.on_bot_failure = say
        try:
            return await super().run()
        except asyncio.CancelledError:  # Ctrl-C cannot ask first, so it calls nothing off
            self.opened.keeps_seat = self.opened.is_crowded
            raise
        finally:
            if self._visit:
                self._visit.cancel()

    # Printing

    def show(self, state: TournamentState) -> None:
        explain(sentence("tournament.terms", state))
        if self.opened.invites and state.phase == "playing":
            say(f"Its link: {self.opened.link}")
        self._print_standings(state)
        if state.stage == "duels":
            say(text.pairings_list(state))
        say(sentence("tournament.stage", state))
        self._remind_if_out()
        self._warn_of_the_end(state)

    def show_update(self, update: Update[TournamentState]) -> None:
        state, kinds = update.state, set(map(type, update.events))
        bots = {entrant.name for entrant in state.standings if entrant.bot}
        for event in update.events:
            if isinstance(event, Joined) and event.name in bots:
                say(f"{event.name} is a bot.")
        if RoundOpened in kinds:
            say(text.pairings_list(state))
        if state.phase == "over" and not state.called_off:
            self._print_standings(state)
            say(f"The tournament is over. {sentence('result', state)}")
        elif kinds & {BoardScored, RoundOpened} and state.stage != "duels":
            self._print_standings(state)
            say(sentence("tournament.stage", state))
        if self.room.seat is not None and SatOut(self.room.seat, on=True) in update.events:
            self._remind_if_out()
        self._warn_of_the_end(state)

    def _warn_of_the_end(self, state: TournamentState) -> None:
        if state.stage == "too_few" and state.ms_left is not None:
            say(f"With fewer than two in, it ends in {math.ceil(state.ms_left / 60_000)} min.")

    def _print_standings(self, state: TournamentState) -> None:
        explain(text.standings_table(state))
        if place := sentence("place", state, viewer=self.room.seat):
            say(place)

    def _remind_if_out(self) -> None:
        entrant = self.opened.entrant
        if entrant and entrant.sits_out and self.room.state.phase == "playing":
            say(f"{sentence('tournament.sits_out')} Type in to return.")

    async def print_update(self, update: Update[TournamentState]) -> None:
        state, board = update.state, self._board
        is_open = board and any(p.room == board.room.code and not p.result for p in state.pairings)
        if board and self._visit and not (is_open and state.phase == "playing"):
            await asyncio.wait([self._visit], timeout=_LAST_TURN_SECONDS)
        others = [event for event in update.events if not isinstance(event, BoardScored)]
        if not is_open:
            await super().print_update(update)
        elif others:  # the other boards' results would scroll this one away
            await super().print_update(replace(update, events=others))
        if update.seq == self.room.seq and (code := self.opened.duel_to_play):
            await self._go_to_board(code)

    # Visiting a board

    async def _go_to_board(self, code: str | None) -> None:
        """Starts to print a duel, in place of the last. With no code, it only stops."""
        async with self._moving:
            if self._visit:
                self._visit.cancel()
            self._board = None
            if code is None:
                await self.opened.end_visit()
                return
            self._board = board = _Board(self.launcher, await self.opened.visit(code))
            title = sentence("title", board.room.state)
            say(f"{'Watching' if board.room.seat is None else 'Your duel:'} {title}.")
            if board.room.seat is not None:
                explain(board.words)
            self._visit = asyncio.create_task(self._print_duel(board))

    async def _print_duel(self, board: _Board) -> None:
        with suppress(*CLIENT_ERRORS):  # the tournament's own news ends with it too
            await board.print_news()
        self._board = None

    @property
    def _is_duelling(self) -> bool:
        room = self._board and self._board.room
        return bool(room and room.seat is not None and room.state.phase != "over")

    async def _until_the_duel_ends(self) -> bool:
        if self._visit:
            await asyncio.wait([self._visit])
        return False

    # Words

    async def run_word(self, word: str, rest: str) -> None:
        is_for_a_duel = word not in _OWN_WORDS | _COMMON_WORDS and not word.startswith("#")
        if is_for_a_duel and self.opened.entrant and not is_typed():  # a script is written ahead
            await self.until(lambda: self._is_duelling or self.waits_in_vain())
        if (board := self._board) is None or word in _OWN_WORDS:
            await super().run_word(word, rest)
            return

        async def run_there() -> bool:
            await board.run_word(word, rest)
            await board.until(lambda: True)
            return True

        await first_of(run_there(), self._until_the_duel_ends())

    async def run_common_command(self, word: str, rest: str) -> bool:
        state = self.room.state
        if word == "standings":
            self._print_standings(state)
        elif word == "games":
            say(text.pairings_list(state) or "No round has been paired yet.")
        elif word == "card":
            if not (rest or self.opened.entrant):
                raise ValueError("Say whose: card NAME.")
            say(text.scorecard_table(await self.room.scorecard(rest or self.opened.client.name)))
            explain(sentence("tournament.tie_breaks", state))
        elif word in ("watch", "back"):
            if self._is_duelling or self.opened.duel_to_play:
                raise ValueError("You have a duel of your own to play.")
            await self._go_to_board(self._code_of(rest) if word == "watch" else None)
            if word == "back":
                self.show(state)
        else:
            return await super().run_common_command(word, rest)
        return True

    def _code_of(self, typed: str) -> str:
        """Returns the duel on the board with that number, or with none the first in play."""
        for number, pairing in enumerate(self.room.state.pairings, 1):
            if pairing.room and (number == read_number(typed) if typed else not pairing.result):
                return pairing.room
        raise ValueError("There is no such duel to watch. Type games to see the boards.")

    async def run_command(self, word: str, rest: str) -> bool:
        if word not in ("out", "in"):
            return await super().run_command(word, rest)
        if not is_typed():
            await self.until(lambda: self.room.state.phase != "waiting" or self.waits_in_vain())
        await self.room.act(SitOut(on=word == "out"))
        return True

    async def after_script(self) -> None:
        """A host stays to the end, and an entrant until they have a turn to play."""

        async def needs_input(board: _Board) -> bool:
            await board.after_script()
            return True

        while True:
            await self.until(
                lambda: self.waits_in_vain() or (self._is_duelling and not self.opened.is_creator)
            )
            if self.waits_in_vain() or self._board is None:
                return
            if await first_of(needs_input(self._board), self._until_the_duel_ends()):
                return
