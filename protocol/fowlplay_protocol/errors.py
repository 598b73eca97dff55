"""The error codes, and the `Refusal` exception with which a request fails."""

from enum import StrEnum


class Code(StrEnum):
    """The reasons for a refusal. The server gives the first that applies.

    The exception is a request past its rate, which may get `rate_limited` whatever else is wrong.
    """

    BAD_MESSAGE = "bad_message"
    UNSUPPORTED_PROTOCOL = "unsupported_protocol"
    HELLO_FIRST = "hello_first"
    BAD_TOKEN = "bad_token"
    NO_SUCH_ROOM = "no_such_room"
    ROOM_FULL = "room_full"
    NOT_SEATED = "not_seated"
    STALE = "stale"
    NOT_YOUR_TURN = "not_your_turn"
    ILLEGAL_ACTION = "illegal_action"
    INVALID_OPTIONS = "invalid_options"
    RATE_LIMITED = "rate_limited"
    LIMIT_REACHED = "limit_reached"
    BANNED = "banned"
    NOT_ALLOWED = "not_allowed"
    UNAVAILABLE = "unavailable"
    INTERNAL = "internal"


class Refusal(Exception):
    """A request was turned down and changed nothing. `message` is fit to show a person."""

    def __init__(self, code: str, message: str, limit: str | None = None) -> None:
        super().__init__(code, message, limit)
        self.code = code  # a plain string, because a newer server may know more codes
        self.message = message
        self.limit = limit  # the name of the limit that was passed, if that is the cause

    def __str__(self) -> str:
        return self.message
