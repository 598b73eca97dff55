"""Runs the checks of a breed's file in another process, where a hang or a crash harms nobody."""

import io
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from itertools import product

from fowlplay_protocol.user_code import UserCodeError, with_own_traceback
from fowlplay_server.duel import BREEDS, RULE_SETS
from fowlplay_server.duel.breed_file import BadBreed, BreedFile
from fowlplay_server.duel.breed_rules import BrokenRule, check_class, check_duel
from fowlplay_server.duel_rules.breeds import BUILT_IN
from fowlplay_server.workers.process_pool import ProcessPool, WorkerLost

STEP_SECONDS = 5.0  # for loading the file, and for each trial duel

_Outcome = str | BadBreed | UserCodeError


class BreedChecker:
    """Checks any number of files in one worker process. Close it afterwards."""

    def __init__(self) -> None:
        self._pool = ProcessPool("breeds", 1)

    def check(self, file: BreedFile) -> str:
        """Returns the breed's name, or raises `BadBreed` or `UserCodeError`. It blocks."""
        return self._pool.threads.submit(self._check, file).result()

    def close(self) -> None:
        self._pool.close()

    def _check(self, file: BreedFile) -> str:
        self._pool.run(partial(_attempt, file, str))  # the worker's start-up is not timed
        name = self._step(file, partial(_load, file), "as it was loaded")
        for rules, rival in product(RULE_SETS, [*BUILT_IN, name]):
            self._step(file, partial(check_duel, name, rival, rules), "in a trial duel")
        return name

    def _step(self, file: BreedFile, step: Callable[[], object], when: str) -> str:
        try:
            outcome = self._pool.run(partial(_attempt, file, step), STEP_SECONDS)
        except WorkerLost as error:
            did = f"hung for {STEP_SECONDS:g} s" if error.timed_out else "ended its process"
            raise BadBreed(f"{file.path} cannot be played: it {did} {when}.") from None
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


def _load(file: BreedFile) -> str:
    check_class(file.define(), file.define())
    return BREEDS.offer(file).breed


def _attempt(file: BreedFile, step: Callable[[], object]) -> _Outcome:
    """Runs in the worker. An error is returned, so that its type survives the trip."""
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            return str(step())
    except BrokenRule as error:
        return BadBreed(f"{file.path} cannot be played: {error}.")
    except (BadBreed, UserCodeError) as error:
        return error
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        if any(frame.filename == str(file.path) for frame in frames):
            return with_own_traceback(error)
        return BadBreed(
            f"{file.path} cannot be played: a hook has the wrong arguments or result."
            f" The game failed at `{frames[-1].line}` with {error!r}."
        )
