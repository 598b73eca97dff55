"""The rows that a finished game adds to ratings, past games and feats, in its last update."""

from collections.abc import Sequence

from fowlplay_server.storage.skill import Skill, rate
from fowlplay_server.storage.store import LogEntry

_UPSERT_RATING = (
    "INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (player, rules) DO UPDATE SET"
    " mu = excluded.mu, sigma = excluded.sigma, wins = ratings.wins + excluded.wins,"
    " losses = ratings.losses + excluded.losses, draws = ratings.draws + excluded.draws"
)
_INSERT_PAST_GAME = (
    "INSERT INTO past_games (room, player, verdict, about, rating_change)"
    " VALUES ((SELECT id FROM rooms WHERE code = ?), ?, ?, ?, ?)"
)
_UPSERT_FEAT = (
    "INSERT INTO feats VALUES (?, ?, ?, 1) ON CONFLICT (player, feat)"
    " DO UPDATE SET won = excluded.won, tries = feats.tries + 1 WHERE feats.won = 0"
)


def result_rows(entry: LogEntry, before: Sequence[Skill]) -> dict[str, list[tuple[object, ...]]]:
    """Returns each SQL statement that records the result, with the rows to run it on.

    `before` has each player's skill before the game. It is empty if the game is not rated.
    """
    outcomes = entry.outcomes
    writes: dict[str, list[tuple[object, ...]]] = {}
    changes: Sequence[int | None] = [None] * len(outcomes)
    if before:
        after = rate(list(before), [outcome.verdict for outcome in outcomes])
        changes = [new.rating - old.rating for old, new in zip(before, after, strict=True)]
        writes[_UPSERT_RATING] = [
            (who, rules, *skill, *(int(verdict == v) for v in ("won", "lost", "drew")))
            for (who, verdict, _, rules, _), skill in zip(outcomes, after, strict=True)
        ]
    writes[_INSERT_PAST_GAME] = [
        (entry.room.code, who, verdict, about, change)
        for (who, verdict, about, *_), change in zip(outcomes, changes, strict=True)
        if about
    ]
    writes[_UPSERT_FEAT] = [
        (each.player, feat, int(each.verdict == "won")) for each in outcomes for feat in each.feats
    ]
    return {statement: rows for statement, rows in writes.items() if rows}
