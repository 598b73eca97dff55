"""A finished game again in plain mode: all of it into a pipe, or step by step for a person."""

import asyncio
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress

from fowlplay_client import DuelState, Update
from fowlplay_client.games.duel.text import describe_duel, describe_mark
from fowlplay_client.games.island.plain import describe_walk
from fowlplay_client.plain.terminal import explain, is_quit, is_typed, read_line, say
from fowlplay_client.session.recording import Recording
from fowlplay_protocol.coach import Mark, ReviewPage
from fowlplay_protocol.narration import narrate, sentence
from fowlplay_protocol.replies import State

_SECONDS_A_FRAME = 1
_WORDS = "Enter steps on. Also: back, play (Enter pauses), a number to jump, quit."


async def replay_in_text(
    recording: Recording, review: AsyncIterator[ReviewPage] | None = None
) -> None:
    marks = await print_review(recording, review) if review else []
    if is_typed() and sys.stdout.isatty():
        await _step_through(recording, marks)
    elif not review:
        say("\n".join([recording.title, *map(_describe, recording.frames)]))


async def print_review(recording: Recording, review: AsyncIterator[ReviewPage]) -> list[Mark]:
    """Each mark under the board as it stood when the choice was made."""
    say(f"Review: {recording.title}")
    states = {update.seq: update.state for update in recording.updates}
    marks: list[Mark] = []
    async for page in review:
        marks += page.marks
        for mark in page.marks:
            state = states[mark.seq - 1]
            assert isinstance(state, DuelState)
            say(f"\n{describe_duel(state, None)}")
            explain(_judge(mark, state))
    if not marks:
        say(sentence("review.no_marks"))
    say(f"\n{_describe(recording.updates[-1])}")
    return marks


async def _step_through(recording: Recording, marks: Sequence[Mark]) -> None:
    frames, at, playing = recording.frames, 0, False
    marked = {mark.seq - 1: mark for mark in marks}
    say(f"{recording.title}\n{_WORDS}")
    while True:
        frame, last = frames[at], len(frames) - 1
        say(f"{at} of {last}. {_describe(frame)}")
        if isinstance(frame.state, DuelState) and frame.seq in marked:
            explain(_judge(marked[frame.seq], frame.state))
        if playing and at < last:
            with suppress(TimeoutError):
                await asyncio.wait_for(read_line(), _SECONDS_A_FRAME)
                playing = False
            if playing:
                at += 1
                continue
        while (word := await read_line()) is not None and not _is_word(word.lower()):
            say(_WORDS)
        if word is None or is_quit(word) or (not word and at == last):
            return
        playing = word.lower() == "play"
        at = int(word) if word.isdecimal() else at + (-1 if word.lower() == "back" else 1)
        at = max(0, min(last, at))


def _is_word(word: str) -> bool:
    return word in ("", "back", "play") or word.isdecimal() or is_quit(word)


def _describe(frame: Update[State]) -> str:
    state = frame.state
    told = [narrate(event, state) for event in frame.events]
    board = describe_duel(state, None) if isinstance(state, DuelState) else describe_walk(state)
    return "\n".join(filter(None, [*told, board]))


def _judge(mark: Mark, state: DuelState) -> str:
    return " ".join([*describe_mark(mark, state), mark.why])
