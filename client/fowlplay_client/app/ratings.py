"""The dialogs for the leaderboard and for a player's own record."""

import asyncio
import time
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client import Invite
from fowlplay_client.games import GAMES, replay_screen
from fowlplay_client.screens.dialog import BACK, Dialog, Field, ListForm
from fowlplay_client.screens.forms import RulesChoice
from fowlplay_client.screens.palette import MUTED
from fowlplay_client.screens.themes import preferences
from fowlplay_client.screens.widgets import Key, Rows, TextView, column
from fowlplay_client.session.launcher import best_and_own, played_rules
from fowlplay_protocol.social import PastGame, Rating
from fowlplay_protocol.text import printable

_RATING = " {:>4}  {} {:<5}{:>6}{:<2}{:>5}{:>6}{:>7}"
_GAME = " {:<14}{:<11}{:<8}{} {:>6}"
_REFRESH_SECONDS = 3
_PROVISIONAL = "? is provisional: too few games to be sure."


class Leaderboard(Dialog):
    AUTO_FOCUS = "OptionList"
    DEFAULT_CLASSES = "tall"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "choose(-1)"),
        Binding("right", "choose(1)"),
    ]

    def __init__(self) -> None:
        super().__init__("Leaderboard", Key("←→", "rules", "choose(1)"), BACK)
        self._rules, self._rows = RulesChoice(), Rows()
        self._is_filled = False

    def contents(self) -> ComposeResult:
        headings = "Rank", column("Player", 30), "", "Rating", "", "Won", "Lost", "Drawn"
        yield Field("Rules", self._rules)
        yield TextView(Text(_RATING.format(*headings), MUTED), id="headings")
        yield self._rows

    def on_mount(self) -> None:
        self.load(self._follow)

    def on_choice_changed(self) -> None:
        self._rows.refill([])
        self.load(self._follow)

    def action_choose(self, by: int) -> None:
        self._rules.action_step(by)

    async def _follow(self) -> None:
        async with self.fowlplay.launcher.connect() as client:
            if not self._is_filled:
                played = await played_rules(client, preferences().rules)
                self._rules.fill(await client.info(), played)
                self._is_filled = True
            shown = None
            while True:
                if (ratings := await best_and_own(client, self._rules.value)) != shown:
                    self._show(ratings, client.name, keep_cursor=bool(shown))
                    shown = ratings
                await asyncio.sleep(_REFRESH_SECONDS)

    def _show(self, ratings: list[Rating], me: str, keep_cursor: bool) -> None:
        mine = next((at for at, rating in enumerate(ratings) if rating.name == me), 0)
        self._rows.refill(
            (_ranked(rating, me) for rating in ratings), None if keep_cursor else mine
        )
        note = _PROVISIONAL if any(rating.provisional for rating in ratings) else ""
        empty = "Nobody has a rating yet. Quick matches are the games that count."
        self.outcome.show(Text(note if ratings else empty, MUTED))


class Record(ListForm):
    """The player's ratings and games. Older games are fetched when the cursor reaches the end."""

    DEFAULT_CLASSES = "tall"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("v", "review"), Binding("o", "older")]

    def __init__(self) -> None:
        super().__init__("Your record", "replay")
        self._ratings = TextView()
        self._games: list[PastGame] = []
        self._next: int | None = None

    def contents(self) -> ComposeResult:
        headings = "When", "Game", "Result", column("", 29), "Rating"
        yield self._ratings
        yield TextView(Text(_GAME.format(*headings), MUTED), id="headings")
        yield self.rows

    def on_mount(self) -> None:
        self.load(self._fetch)

    async def _fetch(self) -> str:
        async with self.fowlplay.launcher.connect(afresh=False) as client:
            page = await client.record(self._next)
        self._games, self._next = self._games + page.games, page.next
        standings = "\n".join(map(_standing, page.ratings))
        self._ratings.show(standings or " No rating yet: play a quick match for one.")
        self.rows.refill(map(_past, self._games))
        return "" if self._games else "You have finished no game on this server."

    def on_option_list_option_highlighted(self) -> None:
        keys = [Key("enter", "replay", "submit")]
        if (game := self.rows.picked(self._games)) and _has_coach(game):
            keys.append(Key("v", "review", "review"))
        if self._next is not None:
            keys.append(Key("o", "older", "older"))
            if game is self._games[-1]:
                self.load(self._fetch)
        self.key_bar.show_keys(*keys, BACK)

    def action_older(self) -> None:
        self.rows.action_last()

    def action_review(self) -> None:
        self.start(partial(self.submit, review=True))

    async def submit(self, review: bool = False) -> None:
        if (game := self.rows.picked(self._games)) is None:
            raise ValueError("There is no game to pick.")
        if review and not _has_coach(game):
            raise ValueError("The coach reviews duels only.")
        launcher, invite = self.fowlplay.launcher, Invite(None, game.room)
        recording = await launcher.recording(invite)
        self.app.push_screen(replay_screen(recording, launcher.review(invite) if review else None))


def _has_coach(game: PastGame) -> bool:
    return game.game in GAMES and GAMES[game.game].has_coach


def _ranked(rating: Rating, me: str) -> Text:
    who = column(rating.name, 30), "bot" if rating.bot else "you" * (rating.name == me)
    tally = rating.wins, rating.losses, rating.draws
    return Text(_RATING.format(rating.rank, *who, rating.rating, "?" * rating.provisional, *tally))


def _standing(rating: Rating) -> str:
    figure = f"{rating.rating}{' (provisional)' * rating.provisional}, rank {rating.rank}."
    tally = f"Won {rating.wins}, lost {rating.losses}, drew {rating.draws}."
    return f" {column(rating.rules.capitalize(), 8)} {figure} {tally}"


def _past(game: PastGame) -> Text:
    when = time.strftime("%d %b %H:%M", time.localtime(game.at))
    change = "" if game.rating_change is None else f"{game.rating_change:+}"
    return Text(
        printable(_GAME.format(when, game.game, game.verdict, column(game.about, 29), change))
    )
