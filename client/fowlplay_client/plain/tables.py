"""Tables and grids as text. Names come last, where their width cannot break a column."""

import time
from collections.abc import Sequence

from fowlplay_client.session.text import room_line
from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import BreedInfo
from fowlplay_protocol.replies import RoomSummary
from fowlplay_protocol.social import PastGame, Rating


def rooms_table(rooms: Sequence[RoomSummary]) -> str:
    rows = [("ROOM", "GAME", "PHASE", "WATCHING", "PLAYERS")]
    rows += [(r.room, r.game, r.phase, str(r.watchers), room_line(r)) for r in rooms]
    return lines("{:<10}{:<12}{:<9}{:<10}{}", rows)


def breeds_list(breeds: Sequence[BreedInfo]) -> str:
    return "\n".join(
        f"{number:>2}. {breed.name} ({breed_numbers(breed)})\n    {breed.description}"
        for number, breed in enumerate(breeds, 1)
    )


def breed_numbers(breed: BreedInfo) -> str:
    return f"HP {breed.hp}, damage {breed.damage}, range {breed.range}, stride {breed.stride}"


def ratings_table(ratings: Sequence[Rating]) -> str:
    if not ratings:
        return "No ratings yet: they come from quick matches."
    rows: list[tuple[object, ...]] = [("RULES", "RANK", "RATING", "WON", "LOST", "DREW", "PLAYER")]
    for r in ratings:
        rating, name = f"{r.rating}{'?' * r.provisional}", r.name + " (bot)" * r.bot
        rows.append((r.rules, r.rank, rating, r.wins, r.losses, r.draws, name))
    note = "\n? is provisional." * any(rating.provisional for rating in ratings)
    return lines("{:<9}{:<6}{:<8}{:<6}{:<6}{:<6}{}", rows) + note


def games_table(games: Sequence[PastGame]) -> str:
    if not games:
        return "No finished games yet."
    rows = [("ROOM", "ENDED", "GAME", "RESULT", "")]
    for game in games:
        change = "" if game.rating_change is None else f" {game.rating_change:+}"
        ended = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.at))
        rows.append((game.room, ended, game.game, game.verdict + change, game.about))
    return lines("{:<10}{:<18}{:<12}{:<11}{}", rows)


def lines(layout: str, rows: Sequence[tuple[object, ...]]) -> str:
    return "\n".join(layout.format(*row).rstrip() for row in rows)


def text_grid(size: int, marks: dict[Square, str], empty: str) -> str:
    grid = ["    " + "".join(f"{col:<3}" for col in range(size))]
    for row in range(size):
        cells = "".join(f"{marks.get((row, col), empty):<3}" for col in range(size))
        grid.append(f"{row:>2}  {cells}")
    return "\n".join(line.rstrip() for line in grid)
