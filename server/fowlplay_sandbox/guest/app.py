"""The sandbox's main module. It is imported once, by the build, which keeps a snapshot of it."""

import sys
from importlib import import_module

from fowlplay_sandbox.guest import structs

sys.modules["msgspec"] = structs

# The modules that a program can import, and then those that the others import only when needed.
for _name in """
    __future__ abc array bisect cmath collections contextlib copy csv dataclasses decimal enum
    fractions functools hashlib heapq itertools json logging math operator os pathlib pickle pprint
    queue random re statistics string struct textwrap time traceback types typing warnings weakref

    _colorize _strptime codeop difflib unicodedata encodings.ascii encodings.cp1252
    encodings.latin_1 encodings.unicode_escape encodings.utf_16 encodings.utf_8_sig
""".split():  # noqa: SIM905
    import_module(_name)
sys.modules["datetime"] = import_module("_pydatetime")  # which reads the stand-in clock

import gc  # noqa: E402

import wit_world  # type: ignore[import-not-found]  # noqa: E402

from fowlplay_sandbox.guest import requests, system  # noqa: E402


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def answer(self, request: str) -> str:
        return requests.answer(request, wit_world.ask)


system.install(seconds=lambda: float(wit_world.ask("seconds", "")))
gc.collect()
gc.freeze()  # so that a collection does not copy every page of the snapshot
