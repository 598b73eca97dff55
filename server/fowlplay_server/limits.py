"""Every limit and deadline of a server. Each field is also a flag of `fowlplay serve`."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

_UNLIMITED = 10**9


def _limit(
    default: int, about: str, *, least: int = 1, most: int = _UNLIMITED, lifted: bool = False
) -> Any:
    """`most` keeps every message under 256 KiB. `lifted` marks what --no-limits removes."""
    return field(
        default=default, metadata={"about": about, "least": least, "most": most, "lifted": lifted}
    )


@dataclass(frozen=True)
class Limits:
    message_bytes: int = _limit(16_384, "Size of a message from a client.", least=512)
    messages_per_second: int = _limit(100, "Steady message rate of a connection.", lifted=True)
    message_burst: int = _limit(400, "Messages that a connection may send at once.", lifted=True)
    connections: int = _limit(20_000, "Connections in all.")
    connections_per_address: int = _limit(300, "Connections from one address.", lifted=True)
    rooms: int = _limit(20_000, "Unfinished rooms in memory, past which no new one opens.")
    rooms_per_address: int = _limit(200, "Running rooms opened from one address.", lifted=True)
    rooms_per_connection: int = _limit(100, "Rooms that one connection follows.", lifted=True)
    wrong_codes_per_minute: int = _limit(300, "Wrong codes from one address.", lifted=True)
    new_players_per_minute: int = _limit(600, "New players from one address.", lifted=True)
    hints_per_minute: int = _limit(600, "Hints for one address.", lifted=True)
    review_pages_per_minute: int = _limit(600, "Pages of reviews for one address.", lifted=True)
    seats_per_minute: int = _limit(1_200, "Rooms opened or joined from one address.", lifted=True)
    chat_lines_per_minute: int = _limit(20, "Chat messages from one player.", lifted=True)
    room_chat_lines_per_minute: int = _limit(300, "One address's chat in a room.", lifted=True)
    cpu_percent_per_player: int = _limit(15, "Share of the core for one player.", lifted=True)
    cpu_percent_per_address: int = _limit(40, "Share of the core for one address.", lifted=True)
    cpu_percent_for_reads: int = _limit(20, "Share of the core for all bulk reads.", lifted=True)
    kib_per_player_minute: int = _limit(4_000, "Updates stored for one player.", lifted=True)
    kib_per_address_minute: int = _limit(20_000, "Updates stored for one address.", lifted=True)
    sent_mib_per_player_minute: int = _limit(60, "What one player makes rooms send.", lifted=True)
    sent_mib_per_address_minute: int = _limit(240, "The same, for one address.", lifted=True)
    lag_ms: int = _limit(500, "Network delay that a turn's clock is given back.", least=0)
    chat_length: int = _limit(200, "Characters in a chat message.", most=500)
    mutes_per_player: int = _limit(200, "Players whom one player has muted.", most=500)
    hello_seconds: int = _limit(10, "Time to say hello after connecting.")
    name_length: int = _limit(24, "Characters in a player's or an animal's name.", least=8, most=40)
    animals_per_island: int = _limit(200, "Animals on one island.", most=250)
    members_per_island: int = _limit(100, "Players on one island.", most=200)
    buffered_bytes: int = _limit(1_048_576, "Unsent bytes held for a reader before it is dropped.")

    waiting_seconds: int = _limit(3_600, "Time that a room waits, unchanged, for its start.")
    away_seconds: int = _limit(60, "Time away from a duel that loses it.")
    deserted_seconds: int = _limit(900, "Time that a duel is kept with nobody there.")
    idle_seconds: int = _limit(3_600, "Time for one turn of an untimed duel between people.")
    put_down_days: int = _limit(90, "Time that an untimed duel against the computer waits.")
    unplayed_days: int = _limit(30, "Time unseen after which a player who never played expires.")
    keep_games_days: int = _limit(0, "Time that a finished game is kept; 0 is for ever.", least=0)

    def lifted(self) -> Self:
        """Without the rate and per-address limits, for load tests."""
        return replace(self, **{f.name: _UNLIMITED for f in fields(self) if f.metadata["lifted"]})
