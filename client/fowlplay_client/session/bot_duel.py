"""Plays a bot's side of one duel."""

import asyncio
from collections.abc import Awaitable, Callable

from fowlplay_client import DuelState, LinkChange, Refusal, Room, Update
from fowlplay_client.session.tasks import first_of
from fowlplay_protocol.duel import TurnAction
from fowlplay_protocol.errors import Code

TRY_AGAIN = Code.UNAVAILABLE, Code.RATE_LIMITED

Choose = Callable[[DuelState], Awaitable[TurnAction]]


async def play_duel(
    duel: Room[DuelState], choose: Choose, on_link: Callable[[bool], object] | None = None
) -> None:
    """Plays until the duel is over, even if the bot is still thinking then."""
    changed = asyncio.Event()

    async def wait_for_end() -> None:
        async for news in duel.news():
            if isinstance(news, LinkChange) and on_link:
                on_link(news.connected)
            elif isinstance(news, Update) and news.state.phase == "over":
                return
            changed.set()

    async def take_turns() -> None:
        while True:
            await changed.wait()
            changed.clear()
            while duel.my_turn:
                await _act(duel, await choose(duel.state))

    await first_of(wait_for_end(), take_turns())


async def _act(duel: Room[DuelState], action: TurnAction) -> None:
    try:
        await duel.act(action)
    except Refusal as refusal:
        if refusal.code in TRY_AGAIN:
            await asyncio.sleep(1)
        elif duel.my_turn:  # and not, say, out of time while it was thinking
            raise
