"""Replays and reviews in plain mode: all at once into a pipe, or step by step for a person."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from typing import Any

from fowlplay_client import Update
from fowlplay_client.plain.terminal import explain, is_quit, is_typed, read_line, say
from fowlplay_client.session.recording import Recording
from fowlplay_client.session.text import describe_mark, describe_missed_win
from fowlplay_protocol.coach import Mark, MissedWin, ReviewPage
from fowlplay_protocol.narration import narrate, sentence
from fowlplay_protocol.replies import State

Describe = Callable[[Any], str]
"""A game's function that gives one of its states as text."""

_SECONDS_A_FRAME = 1
_WORDS = "Enter steps on. Also: back, play (Enter pauses), a number to jump, quit."


async def replay_in_text(
    recording: Recording, describe: Describe, review: AsyncIterator[ReviewPage] | None = None
) -> MissedWin | None:
    """Returns the missed win that the player wants to try, if any."""
    marks, missed = await print_review(recording, describe, review) if review else ([], {})
    if is_typed() and sys.stdout.isatty():
        return await _step_through(recording, describe, marks, missed)
    if not review:
        say(
            "\n".join([recording.title, *(_narrate(frame, describe) for frame in recording.frames)])
        )
    return None


async def print_review(
    recording: Recording, describe: Describe, review: AsyncIterator[ReviewPage]
) -> tuple[list[Mark], dict[str, MissedWin]]:
    """Prints each of the coach's marks under the board as it was then.

    Returns them, and the viewer's missed wins by the words that try them.
    """
    say(f"Review: {recording.title}")
    states = {update.seq: update.state for update in recording.updates}
    marks: list[Mark] = []
    missed: dict[str, MissedWin] = {}
    async for page in review:
        marks += page.marks
        missed |= {f"try {w.ply + 1}": w for w in page.missed_wins if w.seat == recording.viewer}
        for mark in page.marks:
            state = states[mark.seq - 1]
            say(f"\n{describe(state)}")
            explain(_mark_text(mark, state))
        if page.summary:
            say("")
            explain(page.summary)
        elif page.next is None and not marks:
            say(sentence("review.no_marks"))
    say(f"\n{_narrate(recording.updates[-1], describe)}")
    for words, win in missed.items():
        say(describe_missed_win(win) + f" To do so now, type: {words}" * is_typed())
    return marks, missed


async def _step_through(
    recording: Recording, describe: Describe, marks: Sequence[Mark], missed: dict[str, MissedWin]
) -> MissedWin | None:
    frames, at, playing = recording.frames, 0, False
    marked = {mark.seq - 1: mark for mark in marks}
    say(f"{recording.title}\n{_WORDS}")
    while True:
        frame, last = frames[at], len(frames) - 1
        say(f"{at} of {last}. {_narrate(frame, describe)}")
        if frame.seq in marked:
            explain(_mark_text(marked[frame.seq], frame.state))
        if playing and at < last:
            with suppress(TimeoutError):
                await asyncio.wait_for(read_line(), _SECONDS_A_FRAME)
                playing = False
            if playing:
                at += 1
                continue
        while (word := await read_line()) is not None and not _is_word(word.lower()):
            if word.lower() in missed:
                return missed[word.lower()]
            say(_WORDS)
        if word is None or is_quit(word) or (not word and at == last):
            return None
        playing = word.lower() == "play"
        at = int(word) if word.isdecimal() else at + (-1 if word.lower() == "back" else 1)
        at = max(0, min(last, at))


def _is_word(word: str) -> bool:
    return word in ("", "back", "play") or word.isdecimal() or is_quit(word)


def _narrate(frame: Update[State], describe: Describe) -> str:
    lines = [narrate(event, frame.state) for event in frame.events]
    return "\n".join(filter(None, [*lines, describe(frame.state)]))


def _mark_text(mark: Mark, state: State) -> str:
    return " ".join([*describe_mark(mark, state), mark.why])
