"""What the library keeps for a program that reads late, or never."""

from fowlplay_client.library.inbox import Inbox


async def test_an_inbox_keeps_the_newest_of_each_kind_in_order_of_arrival():
    inbox = Inbox(most=2)
    for item in [1, *"abcdef", 2, "g", None]:
        inbox.put(item)
    assert [await inbox.get() for _ in range(len(inbox))] == [1, "f", 2, "g", None]
