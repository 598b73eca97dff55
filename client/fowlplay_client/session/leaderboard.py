"""The leaderboard as the menus show it."""

from fowlplay_client import Client
from fowlplay_protocol.social import Rating


async def best_and_own(client: Client, rules: str) -> list[Rating]:
    """Returns the best ratings, followed by the player's own if it is not among them."""
    best = await client.leaderboard(rules)
    if any(rating.name == client.name for rating in best):
        return best
    return best + [rating for rating in (await client.record()).ratings if rating.rules == rules]
