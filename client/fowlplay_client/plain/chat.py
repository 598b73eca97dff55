"""A room's chat in plain mode."""

from fowlplay_client import ChatLine
from fowlplay_client.plain.terminal import say
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.text import name_key, quoted

CHAT_HELP = "To chat: say TEXT, mute NAME, unmute NAME."


class PlainChat:
    def __init__(self, opened: OpenRoom) -> None:
        self._client, self._room = opened.client, opened.room
        self._printed: set[str] = set()

    def print(self, line: ChatLine) -> None:
        """Prints a chat line once. It starts with `>`, so that it cannot pass for the game's."""
        if line.line not in self._printed:
            self._printed.add(line.line)
            say(f"> {line.name}{' (watching)' * (line.seat is None)}: {line.text}")

    async def catch_up(self) -> None:
        await self._room.load_chat()
        for line in self._room.chat:
            self.print(line)

    async def run_command(self, word: str, rest: str) -> bool:
        if word in ("mute", "unmute") and not rest:
            raise ValueError(f"Say whom: {word} NAME.")
        if word == "say":
            await self._room.say(rest)
        elif word == "mute":
            speakers = {line.name: line.player for line in self._room.chat}
            await self._client.mute(_find(rest, speakers, "has said anything here"))
            say("Muted, in every room.")
        elif word == "unmute":
            muted = {each.name: each.player for each in (await self._client.record()).muted}
            await self._client.mute(_find(rest, muted, "is muted"), on=False)
            say("Unmuted.")
        else:
            return False
        return True


def _find(name: str, players: dict[str, str], being: str) -> str:
    for known, player in players.items():
        if name_key(known) == name_key(name):
            return player
    raise ValueError(f"Nobody called {quoted(name)} {being}.")
