"""A tournament as text. Names come last in a table, where their width cannot break a column."""

from collections.abc import Mapping, Sequence
from typing import Any

from fowlplay_client import TournamentState
from fowlplay_client.plain.tables import lines
from fowlplay_protocol.narration import counted, describe_pairing, sentence
from fowlplay_protocol.tournament import Entrant, RoundScore, Scorecard, TieBreak

_HEADS = {"buchholz_cut": "CUT", "buchholz": "BUCHHOLZ", "sonneborn_berger": "S-B"}
_COLUMNS = {"buchholz_cut": "{:<7}", "buchholz": "{:<10}", "sonneborn_berger": "{:<8}"}


def entrant_name(entrant: Entrant) -> str:
    return entrant.name + " (bot)" * entrant.bot + " (sits out)" * entrant.sits_out


def settings(state: TournamentState) -> str:
    """Returns sentences on how the tournament is played."""
    format = {"swiss": "Swiss", "round_robin": "Round robin"}.get(state.format, state.format)
    rounds = counted(state.rounds, "round")
    said = [f"{format}, {rounds}, {sentence('rules_name', state)}."]
    if clock := state.clock:
        said.append(f"Clock: {clock.initial:g} s, plus {clock.increment:g} s a turn.")
    return " ".join([*said, sentence("tournament.bots", state)])


def own_place(entrant: Entrant, state: TournamentState) -> str:
    points = counted(entrant.points, "point")
    return f"You are in place {entrant.place} of {len(state.standings)}, with {points}."


def standings_table(state: TournamentState) -> str:
    if not state.round:
        return f"Entered: {', '.join(map(entrant_name, state.standings)) or 'nobody yet'}."
    heads = [_HEADS[name] for name in state.tie_breaks]
    rows: list[tuple[object, ...]] = [("PLACE", "POINTS", *heads, "ENTRANT")]
    for e in state.standings:
        figures = (f"{getattr(e, name):g}" for name in ("points", *state.tie_breaks))
        rows.append((e.place, *figures, entrant_name(e)))
    return lines(_layout(state.tie_breaks), rows)


def _layout(tie_breaks: Sequence[TieBreak]) -> str:
    return "{:<7}{:<8}" + "".join(_COLUMNS[name] for name in tie_breaks) + "{}"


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
    added = [_figures(score, card.tie_breaks) for score in card.rounds]
    heads = ["POINTS", *(_HEADS[name] for name in card.tie_breaks)]
    rows: list[tuple[object, ...]] = [("ROUND", *heads, "RIVAL")]
    for score, figures in zip(card.rounds, added, strict=True):
        how = (score.reason or "playing").replace("_", " ")
        rival = f"{score.rival} ({how})" if score.rival else how
        rows.append((score.round, *("-" if f is None else f"{f:g}" for f in figures), rival))
    sums = (f"{sum(figures[at] or 0 for figures in added):g}" for at in range(len(heads)))
    return lines(_layout(card.tie_breaks), [*rows, ("Sum", *sums, "")])


def _figures(score: RoundScore, tie_breaks: Sequence[TieBreak]) -> tuple[float | None, ...]:
    points, rival = score.points, score.buchholz
    share = None if points is None or rival is None else points * rival
    adds = {
        "buchholz_cut": None if score.cut else rival,
        "buchholz": rival,
        "sonneborn_berger": share,
    }
    return points, *(adds[name] for name in tie_breaks)
