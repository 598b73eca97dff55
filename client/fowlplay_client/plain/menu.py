"""The menu in plain mode, and the way into a room."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import get_args

from fowlplay_client import DuelState, Invite
from fowlplay_client.plain.duel import DuelStay
from fowlplay_client.plain.island import IslandStay
from fowlplay_client.plain.questions import ask_cats, ask_size
from fowlplay_client.plain.replay import print_review
from fowlplay_client.plain.terminal import InputEnded, ask, say
from fowlplay_client.rules_text import DUEL_RULES, ISLAND_RULES
from fowlplay_client.usher import TROUBLE, Usher
from fowlplay_client.visit import Visit
from fowlplay_protocol.duel import Level
from fowlplay_protocol.replies import BreedInfo, RoomSummary
from fowlplay_protocol.text import quoted

Entry = tuple[str, Callable[[], Awaitable[Visit | None]]]


async def stay(visit: Visit) -> None:
    await (DuelStay if isinstance(visit.room.state, DuelState) else IslandStay)(visit).run()


async def menu(usher: Usher) -> None:
    while True:
        try:
            entries = await _entries(usher)
            say("Fowlplay")
            for number, (word, (about, _)) in enumerate(entries.items(), 1):
                say(f"{number:>2}. {word:<8} {about}")
            say("    quit")
            word = await _choose("Your choice", [*entries, "quit"])
            if word == "quit":
                return
            await _enter(entries[word][1])
        except InputEnded:
            return


async def _enter(opening: Callable[[], Awaitable[Visit | None]]) -> None:
    try:
        if visit := await opening():
            try:
                await stay(visit)
            finally:
                await visit.close()
    except TROUBLE as trouble:
        say(str(trouble))


async def _entries(usher: Usher) -> dict[str, Entry]:
    async def rule_set() -> str:
        names = [rules.name for rules in (await usher.info()).rules]
        return await _choose(f"Rules: {' or '.join(names)}", names, names[0])

    async def play() -> Visit:
        level = await _choose("Level: easy, normal or hard", get_args(Level), "normal")
        return await usher.play(await _choose_breed(usher), level=level, rules=await rule_set())

    async def host() -> Visit:
        return await usher.host_duel(await _choose_breed(usher), rules=await rule_set())

    async def join() -> Visit:
        invite = await ask("Invite", _read_invite)
        return await usher.join(invite, await _choose_breed(usher))

    async def watch() -> Visit:
        return await usher.watch(await ask("Invite", _read_invite, "ISLAND"))

    async def island(open_it: Callable[..., Awaitable[Visit]]) -> Visit:
        async with usher.connect() as client:
            size = await ask_size(client)
            cats = await ask_cats(client, size, [])
        return await open_it(size=size, cats=cats)

    async def review() -> None:
        invite = await ask("Invite", _read_invite)
        await print_review(await usher.recording(invite), usher.review(invite))

    async def rooms() -> None:
        say(rooms_table(await usher.rooms()))

    async def rules() -> None:
        say("\n".join(DUEL_RULES + ISLAND_RULES))

    resumable: dict[str, Entry] = {
        f"resume{number or ''}": (bookmark.title, partial(usher.resume, bookmark))
        for number, bookmark in enumerate(await usher.unfinished())
    }
    return resumable | {
        "play": ("Duel the computer", play),
        "host": ("Duel a friend", host),
        "join": ("Join a friend's game", join),
        "watch": ("Watch the public island, or any game", watch),
        "island": ("Host an island for friends", partial(island, usher.host_island)),
        "run": ("Run an island by yourself", partial(island, usher.run_island)),
        "review": ("Have the coach review a finished duel", review),
        "rooms": ("List the public rooms", rooms),
        "rules": ("Read the rules", rules),
    }


def rooms_table(rooms: Sequence[RoomSummary]) -> str:
    rows = [("ROOM", "GAME", "PHASE", "WATCHING", "PLAYERS")]
    rows += [(r.room, r.game, r.phase, str(r.watchers), ", ".join(r.players)) for r in rooms]
    return "\n".join("{:<10}{:<8}{:<9}{:<10}{}".format(*row).rstrip() for row in rows)


def breeds_list(breeds: Sequence[BreedInfo]) -> str:
    return "\n".join(
        f"{number:>2}. {b.name} (HP {b.hp}, damage {b.damage}, range {b.range}, stride {b.stride})"
        f"\n    {b.description}"
        for number, b in enumerate(breeds, 1)
    )


async def _choose_breed(usher: Usher) -> str:
    breeds = (await usher.info()).breeds
    say(breeds_list(breeds))
    return await _choose("Breed", [breed.name for breed in breeds], breeds[0].name)


async def _choose(question: str, words: Sequence[str], default: str = "") -> str:
    """One of `words`, picked by itself or by its number."""

    async def read(answer: str) -> str:
        for number, word in enumerate(words, 1):
            if answer.lower() in (word, str(number)):
                return word
        raise ValueError(f"{quoted(answer)} is not one of: {', '.join(words)}.")

    return await ask(question, read, default)


async def _read_invite(answer: str) -> Invite:
    return Invite.parse(answer)
