"""Ratings and past games."""

from fowlplay_protocol.social import PastGame, Rating
from fowlplay_server.storage.skill import Skill, is_provisional, rate
from fowlplay_server.storage.sql import Sql
from fowlplay_server.storage.store import Entry

_RATING = (
    "SELECT rules, name, bot, mu, sigma, wins, losses, draws"
    " FROM ratings JOIN players ON id = player"
)
_NOT_BANNED = "player NOT IN (SELECT banned FROM bans)"


class Records:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def count(self, room_id: int, entry: Entry) -> None:
        """Runs inside the transaction of a game's last update, which is stored only once."""
        db, outcomes = self._sql.db, entry.outcomes
        changes: list[int | None] = [None] * len(outcomes)
        if rules := entry.rated_rules:
            before = [self._skill(outcome.player, rules) for outcome in outcomes]
            after = rate(before, [outcome.verdict for outcome in outcomes])
            changes = [new.rating - old.rating for old, new in zip(before, after, strict=True)]
            db.executemany(
                "INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (player, rules) DO"
                " UPDATE SET mu = excluded.mu, sigma = excluded.sigma, wins = wins + excluded.wins,"
                " losses = losses + excluded.losses, draws = draws + excluded.draws",
                [
                    (player, rules, *skill, *(verdict == v for v in ("won", "lost", "drew")))
                    for (player, verdict, _), skill in zip(outcomes, after, strict=True)
                ],
            )
        db.executemany(
            "INSERT INTO past_games (room, player, verdict, about, rating_change)"
            " VALUES (?, ?, ?, ?, ?)",
            [
                (room_id, *outcome, change)
                for outcome, change in zip(outcomes, changes, strict=True)
            ],
        )

    async def rating(self, player: str, rules: str) -> int:
        return self._skill(player, rules).rating

    async def leaderboard(self, rules: str, skip: int, most: int) -> list[Rating]:
        query = f"{_RATING} WHERE rules = ? AND {_NOT_BANNED} ORDER BY mu DESC, player"
        rows = self._sql.rows(f"{query} LIMIT ? OFFSET ?", rules, most, skip)
        return [_rating(rank, *row) for rank, row in enumerate(rows, skip + 1)]

    async def ratings_of(self, player: str) -> list[Rating]:
        def rank(rules: str, mu: float) -> int:
            (ahead,) = self._sql.column(
                f"SELECT count(*) FROM ratings WHERE rules = ?1 AND mu >= ?2 AND {_NOT_BANNED}"
                " AND (mu > ?2 OR player < ?3)",
                *(rules, mu, player),
            )
            return int(ahead) + 1

        rows = self._sql.rows(f"{_RATING} WHERE player = ? ORDER BY rules", player)
        return [_rating(rank(row[0], row[3]), *row) for row in rows]

    async def past_games(self, player: str, before: int, most: int) -> dict[int, PastGame]:
        """The newest first, each under the number that `before` counts in."""
        rows = self._sql.rows(
            "SELECT number, code, game, status_at, verdict, about, rating_change"
            " FROM past_games JOIN rooms ON id = room WHERE player = ? AND number < ?"
            " ORDER BY number DESC LIMIT ?",
            *(player, before, most),
        )
        return {
            number: PastGame(
                room=code, game=game, at=at, verdict=verdict, about=about, rating_change=change
            )
            for number, code, game, at, verdict, about, change in rows
        }

    def _skill(self, player: str, rules: str) -> Skill:
        query = "SELECT mu, sigma FROM ratings WHERE player = ? AND rules = ?"
        rows = self._sql.rows(query, player, rules)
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
