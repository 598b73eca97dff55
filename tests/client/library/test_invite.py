import pytest

from fowlplay_client import Invite


@pytest.mark.parametrize(
    ("text", "server"),
    [
        ("AB12CD34", None),
        (" ab12-cd34\n", None),
        ("abI2cd34.", None),
        ("10.0.0.7:8766/AB12CD34", "ws://10.0.0.7:8766"),
        ("Barn.local/AB12CD34/", "ws://barn.local:8765"),
        ("ws://barn/AB12CD34", "ws://barn"),
        ("wss://barn.example/games/AB12CD34", "wss://barn.example/games"),
        ("https://barn.example:444/AB12CD34", "wss://barn.example:444"),
        ("http://10.0.0.7:8766/#AB12CD34", "ws://10.0.0.7:8766"),
        ("http://10.0.0.7:8766#ab12-cd34/watch", "ws://10.0.0.7:8766"),
        ("https://barn.example/Sub/path/#AB12CD34/replay", "wss://barn.example/Sub/path"),
        ("https://barn.example/?from=chat#AB12CD34/screen", "wss://barn.example"),
        ("http://[fd00::2]:8766/#AB12CD34.", "ws://[fd00::2]:8766"),
        ("#AB12CD34", None),
        ("Join me: https://a-b.example/#AB12CD34. See you!", "wss://a-b.example"),
        ("see https://news.example/x, then (http://barn:8766/#AB12CD34)", "ws://barn:8766"),
        ("[play](https://barn.example/#AB12CD34?utm_source=chat)", "wss://barn.example"),
        ("_<https://barn.example/%23AB12CD34>_", "wss://barn.example"),
        ("“https://barn.example/#AB12CD34”\u200e", "wss://barn.example"),
        ("来玩https://barn.example/#AB12CD34。好吗", "wss://barn.example"),
        ("Ann: run ./fowlplay join 10.0.0.7:8766/AB12CD34, quick", "ws://10.0.0.7:8766"),
        ("Come to http://[fd00::2]:8766/#AB12CD34!", "ws://[fd00::2]:8766"),
        ('./fowlplay join "[fd00::2]:8766/AB12CD34"', "ws://[fd00::2]:8766"),
    ],
)
def test_an_invite_is_read_as_typed_or_pasted_and_reads_the_same_when_printed(text, server):
    invite = Invite.parse(text)

    assert invite == (server, "AB12CD34")
    assert Invite.parse(str(invite)) == invite


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a room code"),
        ("barn:8766", "not a room code"),
        ("http://barn/#/lobby", "not a room code"),
        ("AB12CD3U", "not a room code"),
        ("barn:port/AB12CD34", "not a server's address"),
        ("barn:99999/AB12CD34", "not a server's address"),
        ("ftp://barn/AB12CD34", "not a server's address"),
        ("a..b/AB12CD34", "not a server's address"),
        ("ba\x1brn/AB12CD34", "not a server's address"),
    ],
)
def test_anything_else_is_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause) as refused:
        Invite.parse(text)

    assert str(refused.value).isprintable()
