"""The menu in plain mode."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, get_args

from fowlplay_client import Invite
from fowlplay_client.app.plain_rooms import stay
from fowlplay_client.games.island.questions import ask_island
from fowlplay_client.games.party.plain import ask_party
from fowlplay_client.library.invite import server_url
from fowlplay_client.plain.lobby import pick_from_lobby, wait_for_a_match
from fowlplay_client.plain.replay import replay_in_text
from fowlplay_client.plain.tables import breeds_list, games_table, ratings_table
from fowlplay_client.plain.terminal import InputEnded, ask, choose, explain, say
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.leaderboard import best_and_own
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import read_profile
from fowlplay_client.session.recording import save
from fowlplay_protocol.duel import Level
from fowlplay_protocol.narration import sentence

Opening = Callable[[], Awaitable[OpenRoom | None]]


async def menu(launcher: Launcher) -> None:
    while True:
        try:
            entries = await _Menu(launcher).entries()
            say(
                f"Fowlplay. You are {launcher.player_name}, on {launcher.server or 'this machine'}."
            )
            for number, (word, (about, _)) in enumerate(entries.items(), 1):
                say(f"{number:>2}. {word:<9} {about}")
            say("    quit")
            word = await choose("Your choice", [*entries, "quit"])
            if word == "quit":
                return
            await _enter(launcher, entries[word][1])
        except InputEnded:
            return


async def _enter(launcher: Launcher, opening: Opening) -> None:
    try:
        if opened := await opening():
            await stay(launcher, opened)
    except InputEnded:
        raise
    except (*CLIENT_ERRORS, ValueError) as error:
        say(str(error))


class _Menu:
    def __init__(self, launcher: Launcher) -> None:
        self._usher = launcher

    async def entries(self) -> dict[str, tuple[str, Opening]]:
        launcher = self._usher
        resumable: dict[str, tuple[str, Opening]] = {
            f"resume{number or ''}": (bookmark.title, partial(launcher.resume, bookmark))
            for number, bookmark in enumerate(await launcher.unfinished())
        }
        return resumable | {
            "guide": ("Learn to play, in a guided duel", launcher.learn),
            "play": ("Duel the computer", self._play),
            "match": ("Find a rival for a rated duel", self._match),
            "host": ("Duel a friend", self._host),
            "join": ("Join a friend's game", self._join),
            "lobby": ("Pick from the public rooms", partial(pick_from_lobby, launcher)),
            "watch": ("Watch the public island, or any game", self._watch),
            "party": ("Host an island party", self._host_party),
            "practise": ("Try the party with the computer", self._practise),
            "island": ("Host an island for friends", self._host_island),
            "run": ("Run an island by yourself", self._run_island),
            "best": ("The leaderboard", self._leaderboard),
            "record": ("Your ratings and past games", self._record),
            "replay": ("Go through a finished game", self._replay),
            "review": ("Have the coach review a finished duel", self._review),
            "export": ("Save a finished game to a file", self._export),
            "name": ("Change your name", self._name),
            "server": ("Change the server", self._server),
            "key": ("Carry your name to or from another machine", self._key),
            "rules": ("Read the rules", self._read_rules),
        }

    async def _play(self) -> OpenRoom:
        level = await choose("Level: easy, normal or hard", get_args(Level), "normal")
        return await self._usher.play(await self._breed(), level=level, rules=await self._rules())

    async def _match(self) -> OpenRoom | None:
        return await wait_for_a_match(self._usher, await self._breed(), await self._rules())

    async def _host(self) -> OpenRoom:
        return await self._usher.host_duel(
            await self._breed(), rules=await self._rules(), **await self._listing()
        )

    async def _join(self) -> OpenRoom:
        return await self._usher.join(await ask("Invite", _read_invite), await self._breed())

    async def _watch(self) -> OpenRoom:
        return await self._usher.watch(await ask("Invite", _read_invite, "ISLAND"))

    async def _host_party(self) -> OpenRoom:
        return await self._usher.host_party(**await ask_party(), **await self._listing())

    async def _practise(self) -> OpenRoom:
        return await self._usher.run_party(**await ask_party())

    async def _host_island(self) -> OpenRoom:
        return await self._usher.host_island(**await ask_island(), **await self._listing())

    async def _run_island(self) -> OpenRoom:
        return await self._usher.run_island(**await ask_island())

    async def _listing(self) -> dict[str, Any]:
        """Only a shared server has anybody to read its lobby."""
        if self._usher.server is None:
            return {}
        return {"public": await choose("In the lobby: yes or no", ("yes", "no"), "no") == "yes"}

    async def _leaderboard(self) -> None:
        rules = await self._rules()
        async with self._usher.connect() as client:
            say(ratings_table(await best_and_own(client, rules)))

    async def _record(self) -> None:
        async with self._usher.connect() as client:
            record = await client.record()
        say(f"{ratings_table(record.ratings)}\n{games_table(record.games)}")

    async def _replay(self) -> None:
        await replay_in_text(await ask("Invite or file", self._usher.find_recording))

    async def _review(self) -> None:
        invite = await ask("Invite", _read_invite)
        await replay_in_text(await self._usher.recording(invite), self._usher.review(invite))

    async def _export(self) -> None:
        recording = await self._usher.recording(await ask("Invite", _read_invite))

        async def write(answer: str) -> None:
            save(recording, Path(answer))

        await ask("File", write, f"{recording.code}.json")

    async def _name(self) -> None:
        async def rename(name: str) -> None:
            await self._usher.switch_to(self._usher.server, name)

        await ask("Your name", rename, self._usher.player_name)

    async def _server(self) -> None:
        recent = {str(n): server for n, server in enumerate(read_profile().servers, 1)}
        say("\n".join([" 0. this machine", *(f"{n:>2}. {url}" for n, url in recent.items())]))
        answer = await ask("A number, or an address", _as_it_is, "0")
        server = None if answer == "0" else recent.get(answer) or server_url(answer)
        await self._usher.switch_to(server, self._usher.name)

    async def _key(self) -> None:
        if key := await ask("Paste a key, or press Enter to see yours", _as_it_is):
            await self._usher.import_identity(key)
        else:
            say(f"Keep this as you would a password:\n{await self._usher.export_identity()}")

    async def _read_rules(self) -> None:
        explain("\n".join(sentence(f"rules.{game}") for game in ("duel", "island", "party")))

    async def _rules(self) -> str:
        names = [rules.name for rules in (await self._usher.info()).rules]
        return await choose(f"Rules: {' or '.join(names)}", names, names[0])

    async def _breed(self) -> str:
        breeds = (await self._usher.info()).breeds
        say(breeds_list(breeds))
        names, last = [breed.name for breed in breeds], read_profile().breed
        return await choose("Breed", names, last if last and last in names else names[0])


async def _read_invite(answer: str) -> Invite:
    return Invite.parse(answer)


async def _as_it_is(answer: str) -> str:
    return answer
