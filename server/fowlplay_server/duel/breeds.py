"""The breeds that players can pick: the built-in ones, and those loaded from users' files.

A duel is stored with each breed's key. That is the name of a built-in breed, and `name@version`
for one from a file, so that a duel is only ever played on by the code that began it.
"""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.duel.breed_file import BadBreed, BreedFile, files_in, read_breed_file
from fowlplay_server.duel_rules import breeds
from fowlplay_server.duel_rules.chicken import Chicken
from fowlplay_server.workers import process_pool


class MissingBreed(Refusal):
    """A stored duel has a breed whose file is gone or has changed."""


class OfferedBreeds(breeds.Breeds):
    """The newest version of each breed by name, in the picker's order. A key can be looked up too.

    `paths` are the files and folders in which to look for a version that is not loaded.
    """

    def __init__(self) -> None:
        super().__init__(breeds.BUILT_IN)
        self.paths = [Path(p) for p in os.environ.get("FOWLPLAY_BREEDS", "").split(os.pathsep) if p]
        self._by_key: dict[str, type[Chicken]] = {}
        self._keys: dict[type[Chicken], str] = {}

    def __missing__(self, key: str) -> type[Chicken]:
        name, _, version = key.partition("@")
        if not version:
            raise KeyError(key)
        if key not in self._by_key:
            for path in files_in(self.paths):
                with suppress(BadBreed):
                    if (file := read_breed_file(path)).version == version:
                        self.setdefault(name, self._load(file))
        if key not in self._by_key:
            raise MissingBreed(
                Code.NOT_ALLOWED,
                f"That has to wait: the file of the breed {name} is gone or has changed since the"
                " duel began. Put it back as it was, and try again.",
            )
        return self._by_key[key]

    def key_of(self, breed: type[Chicken]) -> str:
        return self._keys.get(breed, breed.breed)

    def is_loaded(self, name_or_key: str) -> bool:
        return name_or_key in self or name_or_key in self._by_key

    def newest(self, key: str) -> str:
        """Returns the key of that breed's newest version."""
        breed = self.get(key.partition("@")[0])
        return self.key_of(breed) if breed else key

    def offer(self, file: BreedFile) -> type[Chicken]:
        """Makes the file's breed the one that its name stands for in new duels."""
        breed = self._load(file)
        self[breed.breed] = breed
        return breed

    def find(self, name_or_key: str) -> type[Chicken]:
        """Looks a breed up. A state from the wire has only a name, so `paths` are tried for it."""
        if "@" not in name_or_key and name_or_key not in self:
            for path in files_in(self.paths):
                breed = self._load(read_breed_file(path))
                self.setdefault(breed.breed, breed)
            return super().find(name_or_key)
        return self[name_or_key]

    def _load(self, file: BreedFile) -> type[Chicken]:
        for key, breed in self._by_key.items():
            if key.endswith(file.version):
                return breed
        breed = file.define()
        key = self._keys[breed] = f"{breed.breed}@{file.version}"
        self._by_key[key] = breed
        process_pool.SET_UP.append(partial(_offer_in_a_worker, file))
        return breed


def _offer_in_a_worker(file: BreedFile) -> None:
    BREEDS.offer(file)


BREEDS = breeds.known = OfferedBreeds()
