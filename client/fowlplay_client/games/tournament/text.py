"""A tournament as text. Names come last in a table, where their width cannot break a column."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fowlplay_client import TournamentState
from fowlplay_client.plain.tables import lines
from fowlplay_protocol.narration import describe_pairing, sentence
from fowlplay_protocol.tournament import Entrant, Scorecard, TieBreak

_Row = tuple[int | str, Sequence[float | None], str]  # a label, the figures and a name


def entrant_name(entrant: Entrant) -> str:
    return entrant.name + " (bot)" * entrant.bot + " (sits out)" * entrant.sits_out


def standings_table(state: TournamentState) -> str:
    if not state.round:
        return f"Entered: {', '.join(map(entrant_name, state.standings)) or 'nobody yet'}."
    columns = "points", *state.tie_breaks
    rows = [
        (e.place, [getattr(e, name) for name in columns], entrant_name(e)) for e in state.standings
    ]
    return _table("PLACE", state.tie_breaks, "ENTRANT", rows)


def _table(first: str, tie_breaks: Sequence[TieBreak], last: str, rows: Iterable[_Row]) -> str:
    heads = [sentence(f"column.{name}").upper() for name in ("points", *tie_breaks)]
    shown = [
        (label, *("-" if figure is None else f"{figure:g}" for figure in figures), name)
        for label, figures, name in rows
    ]
    layout = "".join(f"{{:<{max(7, len(head) + 2)}}}" for head in (first, *heads))
    return lines(layout + "{}", [(first, *heads, last), *shown])


def pairings_list(state: TournamentState) -> str:
    return "\n".join(f"{n:>3}. {describe_pairing(p)}" for n, p in enumerate(state.pairings, 1))


def describe_frame(state: TournamentState) -> str:
    """Returns the standings between rounds. In a round, the events say what has changed."""
    return "" if state.stage in ("duels", "pairing") else standings_table(state)


def games_table(games: Sequence[Mapping[str, Any]]) -> str:
    """Returns the rows of the exported table `games` for reading."""
    rows: list[tuple[object, ...]] = [("ROUND", "BOARD", "ROOM", "SCORE", "HOW", "PLAYERS")]
    for game in games:
        points = game["first_points"], game["second_points"]
        score = "" if None in points else "{:g}-{:g}".format(*points)
        how = (game["reason"] or "playing").replace("_", " ")
        players = " v ".join(filter(None, [game["first"], game["second"]]))
        rows.append((game["round"], game["board"], game["room"] or "", score, how, players))
    return lines("{:<7}{:<7}{:<10}{:<9}{:<13}{}", rows)


def scorecard_table(card: Scorecard) -> str:
    """Returns an entrant's rounds with what each adds to the tie-breaks, and then the sums."""
    rows: list[_Row] = []
    for score in card.rounds:
        how = (score.reason or "playing").replace("_", " ")
        rows.append((score.round, score.adds, f"{score.rival} ({how})" if score.rival else how))
    return _table("ROUND", card.tie_breaks, "RIVAL", [*rows, ("Sum", card.sums, "")])
