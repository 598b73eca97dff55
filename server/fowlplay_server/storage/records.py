"""Queries on ratings, past games and feats."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.social import PastGame, Rating
from fowlplay_server.player import REMOVED, Attempts
from fowlplay_server.storage.skill import Skill, is_provisional
from fowlplay_server.storage.sql import Sql

T = TypeVar("T")

SELECT_SKILL = "SELECT mu, sigma FROM ratings WHERE player = ? AND rules = ?"
_SELECT_RATINGS = (
    "SELECT rules, name, bot, mu, sigma, wins, losses, draws"
    " FROM ratings JOIN players ON id = player"
)
_NOT_BANNED = "player NOT IN (SELECT banned FROM bans)"
_RIVAL = (
    "(SELECT rival.name FROM past_games AS theirs JOIN players AS rival ON rival.id = theirs.player"
    " WHERE theirs.room = past_games.room AND theirs.player <> past_games.player LIMIT 1)"
)
_TOP_RANKS = 2000  # which are found as quickly as a lookup. A lower rank needs a scan.
_FEW_RATINGS = 500  # which can be read whole in one step of the event loop
_GAMES_AT_ONCE = 200
_MOST_SCANS = 100  # running or waiting


class Records:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql
        self._scanning, self._scans = asyncio.Lock(), 0

    async def rating(self, player: str, rules: str) -> int:
        return skill_from_rows(await self._sql.rows(SELECT_SKILL, player, rules)).rating

    async def leaderboard(self, rules: str, skip: int, limit: int) -> list[Rating]:
        # The inner query skips rows in the index alone, so only the page's own rows are read.
        rows = await (self._sql.rows if skip < _TOP_RANKS else self._scan)(
            "SELECT rules, name, bot, mu, sigma, wins, losses, draws FROM ("
            f"  SELECT player AS listed FROM ratings WHERE rules = ? AND {_NOT_BANNED}"
            "  ORDER BY mu DESC, player LIMIT ? OFFSET ?"
            ") AS page CROSS JOIN ratings CROSS JOIN players"
            " WHERE player = listed AND rules = ? AND id = listed ORDER BY mu + 0 DESC, player",
            *(rules, limit, skip, rules),
        )
        return [_rating(rank, *row) for rank, row in enumerate(rows, skip + 1)]

    async def read_whole_leaderboard(self, rules: str, read: Callable[[Iterable[Rating]], T]) -> T:
        """Returns what `read` makes of all the ratings, which one query gives as of one moment.

        A long list is read in a thread, and only one is in memory at a time.
        """
        if len(best := await self.leaderboard(rules, 0, _FEW_RATINGS + 1)) <= _FEW_RATINGS:
            return read(best)
        async with self._turn_to_scan():
            rows = await self._sql.scan(
                f"{_SELECT_RATINGS} WHERE rules = ? AND {_NOT_BANNED} ORDER BY mu DESC, player",
                rules,
            )
            return await asyncio.to_thread(read, _drain_ratings(rows))

    async def ratings_of(self, player: str) -> list[Rating]:
        rows = await self._sql.rows(f"{_SELECT_RATINGS} WHERE player = ? ORDER BY rules", player)
        return [_rating(await self._rank(player, row[0], row[3]), *row) for row in rows]

    async def _rank(self, player: str, rules: str, mu: float) -> int:
        level_or_above = "FROM ratings WHERE rules = ? AND mu >= ?"
        is_low = await self._sql.rows(
            f"SELECT 1 {level_or_above} LIMIT 1 OFFSET ?", rules, mu, _TOP_RANKS
        )
        ((ahead,),) = await (self._scan if is_low else self._sql.rows)(
            f"SELECT count(*) {level_or_above} AND {_NOT_BANNED} AND (mu > ? OR player < ?)",
            *(rules, mu, mu, player),
        )
        return int(ahead) + 1

    async def _scan(self, query: str, *values: object) -> list[Any]:
        async with self._turn_to_scan():
            return await self._sql.scan(query, *values)

    @asynccontextmanager
    async def _turn_to_scan(self) -> AsyncIterator[None]:
        """Lets one scan run at a time, so that scans cannot take every core or connection."""
        if self._scans >= _MOST_SCANS:
            raise Refusal(Code.UNAVAILABLE, "Too many ranks are being looked up. Try again.")
        self._scans += 1
        try:
            async with self._scanning:
                yield
        finally:
            self._scans -= 1

    async def feats(self, player: str) -> dict[str, Attempts]:
        rows = await self._sql.rows("SELECT feat, won, tries FROM feats WHERE player = ?", player)
        return {feat: Attempts(bool(won), tries) for feat, won, tries in rows}

    async def latest_ended(self, player: str, game: str, since: float) -> list[tuple[float, bytes]]:
        """Returns the end time and saved state of the player's recent games, the newest first."""
        return await self._sql.rows(
            "SELECT status_at, saved FROM rooms WHERE game = ? AND status || '' = 'over'"
            " AND status_at > ? AND id IN"  # || '' keeps the query off the index on status
            " (SELECT room FROM seats WHERE player = ? ORDER BY room DESC LIMIT 50)"
            " ORDER BY id DESC",
            *(game, since, player),
        )

    async def past_games(self, player: str, before: int, limit: int) -> dict[int, PastGame]:
        """Returns the player's games that are numbered below `before`, by number, newest first."""
        rows = await self._sql.rows(
            f"SELECT number, code, game, status_at, verdict, about, {_RIVAL}, rating_change"
            " FROM past_games JOIN rooms ON id = room WHERE player = ? AND number < ?"
            " ORDER BY number DESC LIMIT ?",
            *(player, before, limit),
        )
        return {
            number: PastGame(
                room=code,
                game=game,
                at=at,
                verdict=verdict,
                about=_naming(rival, about),
                rating_change=change,
            )
            for number, code, game, at, verdict, about, rival, change in rows
        }

    async def hide_rival(self, code: str, removed: str) -> None:
        """Takes a removed player's name out of their rival's record of a game."""
        for number, about in await self._sql.rows(
            "SELECT number, about FROM past_games JOIN rooms ON id = room"
            " WHERE code = ? AND player <> ?",
            *(code, removed),
        ):
            if (hidden := _naming(REMOVED, about)) != about:
                query = "UPDATE past_games SET about = ? WHERE number = ?"
                await self._sql.change(query, hidden, number)

    async def finished_games(self, since: float, before: float) -> AsyncIterator[Sequence[Any]]:
        """Yields a row for each player's result in those dates, and one for a game with none.

        A row has the end's date, code, game, name, player, bot, verdict, about and rating change.
        """
        after = -1
        while rows := await self._sql.rows(
            "SELECT page.id, status_at, code, game, name, player, bot, verdict, about,"
            f" {_RIVAL}, rating_change FROM ("
            "  SELECT id, status_at, code, game FROM rooms WHERE status = 'over' AND status_at >= ?"
            "  AND status_at < ? AND (status_at > ? OR id > ?) ORDER BY status_at, id LIMIT ?"
            ") AS page LEFT JOIN past_games ON room = page.id"
            " LEFT JOIN players ON players.id = player ORDER BY status_at, page.id, number",
            *(since, before, since, after, _GAMES_AT_ONCE),
        ):
            for _, *row, bot, verdict, about, rival, change in rows:
                about = about and _naming(rival, about)
                yield *row, None if bot is None else bool(bot), verdict, about, change
            after, since = rows[-1][:2]


def _naming(rival: str | None, about: str) -> str:
    """Returns a record such as "v Bob, fuse" with its rival's present name. Others name nobody."""
    if rival is None or not about.startswith("v ") or about.startswith(f"v {REMOVED},"):
        return about
    return f"v {rival}, {about.rpartition(', ')[2]}"


def skill_from_rows(rows: Sequence[Any]) -> Skill:
    return Skill(*rows[0]) if rows else Skill()


def _drain_ratings(rows: list[Any]) -> Iterator[Rating]:
    """Empties the list as it goes, since freeing all its rows at once would stall the loop."""
    rows.reverse()
    for rank in range(1, len(rows) + 1):
        yield _rating(rank, *rows.pop())


def _rating(
    rank: int, rules: str, name: str, bot: int, mu: float, sigma: float, *games: int
) -> Rating:
    wins, losses, draws = games
    return Rating(
        rules=rules,
        rank=rank,
        name=name,
        bot=bool(bot),
        rating=Skill(mu, sigma).rating,
        provisional=is_provisional(sum(games)),
        wins=wins,
        losses=losses,
        draws=draws,
    )
