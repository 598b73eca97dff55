"""Formats the statistics as Markdown tables, which also line up in a terminal."""

from collections.abc import Sequence

from fowlplay_server.duel.arena.grading import Row
from fowlplay_server.duel.arena.stats import Match, Matrix, Overall, Rate, Standing


def describe(stats: Match | Matrix) -> str:
    if isinstance(stats, Match):
        parts = [_standings("side", stats.sides)]
    else:
        parts = [_standings("against the field", stats.field), _matrix(stats)]
        parts.append(f"{stats.beats_all or 'No breed'} beats all the others.")
    parts.append(_overall(stats.overall))
    parts.append("A draw counts as half a win. In brackets: the 95% confidence interval.")
    return "\n\n".join(parts)


def describe_class(rows: Sequence[Row]) -> str:
    """Returns the table of figures, and under it each pupil's error and notes."""

    def share(value: float | None) -> str:
        return "" if value is None else f"{value:.0%}"

    lines = [
        (
            *(row.name, "yes" if row.loads else "no", row.crashes),
            *map(share, (row.v_easy, row.v_normal, row.v_class)),
            f"{row.breed} {share(row.trial)}".strip() if row.breed != "plain" else "",
        )
        for row in rows
    ]
    heading = "name", "loads", "crashes", "v_easy", "v_normal", "v_class", "breed, trial"
    remarks = [
        f"{row.name}: {text}" for row in rows for text in (row.first_error, row.notes) if text
    ]
    return "\n\n".join([_table([heading, *lines]), "\n".join(remarks)]).rstrip()


def _standings(heading: str, standings: Sequence[Standing]) -> str:
    rows = [(s.side, _rate(s.win_rate), s.won, s.drawn, s.lost) for s in standings]
    return _table([(heading, "win rate", "won", "drawn", "lost"), *rows])


def _matrix(stats: Matrix) -> str:
    rows = [
        (breed, *(f"{row[rival].rate:.0%}" if rival in row else "" for rival in stats.matrix))
        for breed, row in stats.matrix.items()
    ]
    return _table([("row beats column", *stats.matrix), *rows])


def _overall(overall: Overall) -> str:
    shots = "no damage" if overall.shot_damage is None else f"{overall.shot_damage:.1%}"
    first_hit = "none" if overall.median_first_hit is None else f"{overall.median_first_hit:g}"
    return _table(
        [
            ("games", f"{overall.games:,}"),
            ("drawn", _rate(overall.drawn)),
            ("first player's wins", _rate(overall.first_player)),
            ("median rounds", f"{overall.median_rounds:g}"),
            ("median round of first hit", first_hit),
            ("damage done by shots", shots),
            *((f"endings: {reason}", f"{games:,}") for reason, games in overall.endings.items()),
        ]
    )


def _rate(rate: Rate) -> str:
    return f"{rate.rate:.1%} ({100 * rate.low:.1f}-{100 * rate.high:.1f})"


def _table(rows: Sequence[Sequence[object]]) -> str:
    """Formats a table whose first row is the heading. Only the first column is left-aligned."""
    cells = [[str(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    lines = [[name.ljust(first), *map(str.rjust, rest, widths)] for name, *rest in cells]
    lines.insert(1, ["-" * first, *(":".rjust(width, "-") for width in widths)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
