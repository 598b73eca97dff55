"""Queries on ratings and past games."""

from collections.abc import Sequence
from typing import Any

from fowlplay_protocol.social import PastGame, Rating
from fowlplay_server.storage.skill import Skill, is_provisional
from fowlplay_server.storage.sql import Sql, column

SELECT_SKILL = "SELECT mu, sigma FROM ratings WHERE player = ? AND rules = ?"
_SELECT_RATINGS = (
    "SELECT rules, name, bot, mu, sigma, wins, losses, draws"
    " FROM ratings JOIN players ON id = player"
)
_NOT_BANNED = "player NOT IN (SELECT banned FROM bans)"


class Records:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def rating(self, player: str, rules: str) -> int:
        return skill_from_rows(await self._sql.rows(SELECT_SKILL, player, rules)).rating

    async def leaderboard(self, rules: str, skip: int, limit: int) -> list[Rating]:
        query = f"{_SELECT_RATINGS} WHERE rules = ? AND {_NOT_BANNED} ORDER BY mu DESC, player"
        rows = await self._sql.rows(f"{query} LIMIT ? OFFSET ?", rules, limit, skip)
        return [_rating(rank, *row) for rank, row in enumerate(rows, skip + 1)]

    async def ratings_of(self, player: str) -> list[Rating]:
        async def rank(rules: str, mu: float) -> int:
            (ahead,) = await column(
                self._sql,
                f"SELECT count(*) FROM ratings WHERE rules = ? AND mu >= ? AND {_NOT_BANNED}"
                " AND (mu > ? OR player < ?)",
                *(rules, mu, mu, player),
            )
            return int(ahead) + 1

        rows = await self._sql.rows(f"{_SELECT_RATINGS} WHERE player = ? ORDER BY rules", player)
        return [_rating(await rank(row[0], row[3]), *row) for row in rows]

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
            "SELECT number, code, game, status_at, verdict, about, rating_change"
            " FROM past_games JOIN rooms ON id = room WHERE player = ? AND number < ?"
            " ORDER BY number DESC LIMIT ?",
            *(player, before, limit),
        )
        return {
            number: PastGame(
                room=code, game=game, at=at, verdict=verdict, about=about, rating_change=change
            )
            for number, code, game, at, verdict, about, change in rows
        }


def skill_from_rows(rows: Sequence[Any]) -> Skill:
    return Skill(*rows[0]) if rows else Skill()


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
