"""Has the server package's coach review a replay file."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from subprocess import PIPE

import msgspec

from fowlplay_client import DuelState
from fowlplay_client.session.recording import Recording
from fowlplay_client.session.server_command import SERVER_COMMAND
from fowlplay_protocol import replay_file
from fowlplay_protocol.coach import ReviewPage


async def review_recording(recording: Recording) -> AsyncIterator[ReviewPage]:
    """Yields the review's pages as they are ready. Raises ValueError if there can be none."""
    if not isinstance(recording.state, DuelState):
        raise ValueError("The coach reviews duels only.")
    coach = await asyncio.create_subprocess_exec(
        *SERVER_COMMAND, "review-file", stdin=PIPE, stdout=PIPE, stderr=PIPE
    )
    assert coach.stdin and coach.stdout and coach.stderr
    try:
        coach.stdin.write(replay_file.encode(recording.code, recording.updates))
        coach.stdin.close()
        async for line in coach.stdout:
            yield msgspec.json.decode(line, type=ReviewPage)
        if await coach.wait():
            raise ValueError((await coach.stderr.read()).decode(errors="replace").strip())
    finally:
        with suppress(ProcessLookupError):
            coach.kill()
        await coach.wait()
