"""The users' breeds that anybody on this server can pick. Their code is never loaded here."""

from typing import NamedTuple

from fowlplay_protocol.duel import BreedInfo
from fowlplay_server.duel_rules.breeds import BUILT_IN


class CheckedBreed(NamedTuple):
    key: str
    infos: dict[str, BreedInfo]  # by rule set


OFFERED: dict[str, CheckedBreed] = {}
"""The newest version by name, and every version by its key."""


def offer(breed: CheckedBreed) -> None:
    OFFERED[breed.key] = OFFERED[breed.key.partition("@")[0]] = breed


def key_of(name_or_key: str) -> str | None:
    """Returns the key of a breed that can be picked."""
    if name_or_key in OFFERED:
        return OFFERED[name_or_key].key
    return name_or_key if name_or_key in BUILT_IN else None


def newest(key: str) -> str:
    return OFFERED[key.partition("@")[0]].key if key in OFFERED else key


def infos(rules: str) -> list[BreedInfo]:
    """Returns the breeds in the picker's order."""
    offered = [breed.infos[rules] for name, breed in OFFERED.items() if "@" not in name]
    return [*(breed.info(rules) for breed in BUILT_IN.values()), *offered]
