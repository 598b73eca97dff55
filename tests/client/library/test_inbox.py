"""What the library keeps for a program that reads late, or never."""

import asyncio

import pytest

from fowlplay_client.library.inbox import Inbox


async def test_an_inbox_keeps_the_newest_of_each_kind_in_order_of_arrival():
    inbox = Inbox(most=2)
    for item in [1, *"abcdef", 2, "g", None]:
        inbox.put(item)
    assert [await inbox.get() for _ in range(len(inbox))] == [1, "f", 2, "g", None]


async def test_a_second_reader_is_refused_rather_than_given_some_of_the_items():
    inbox = Inbox(5)
    first = asyncio.create_task(inbox.get())
    await asyncio.sleep(0)

    with pytest.raises(RuntimeError, match="each would miss some"):
        await inbox.get()

    inbox.put("egg")
    assert await first == "egg"
