"""Encodes and decodes messages. The wire format is msgpack, and msgspec validates the structs."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NoReturn, TypeVar, get_args

import msgpack
import msgspec

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Event
from fowlplay_protocol.replies import State, Update
from fowlplay_protocol.requests import AnyRequest, Request

T = TypeVar("T")

MAX_SERVER_MESSAGE = 256 * 1024

_REQUESTS = {kind.__struct_config__.tag: kind for kind in get_args(AnyRequest)}
_EVENTS = {kind.__struct_config__.tag: kind for kind in Event.__subclasses__()}


encode = msgspec.msgpack.Encoder().encode
"""Encodes a struct directly, to the same bytes that `msgpack.packb` gives for its fields."""


def decode(data: bytes | str) -> dict[str, Any]:
    """Returns one message as a dict. Anything but a msgpack map is refused as a `bad_message`."""
    if isinstance(data, str):
        raise Refusal(Code.BAD_MESSAGE, "Send msgpack in a binary message, not text.")
    try:
        message = msgpack.unpackb(data, ext_hook=_no_extensions)
    except (ValueError, TypeError, OverflowError, msgpack.UnpackException):
        raise Refusal(Code.BAD_MESSAGE, "That message is not valid msgpack.") from None
    if not isinstance(message, dict):
        raise Refusal(Code.BAD_MESSAGE, "A message has to be a map.")
    return message


def decode_json(data: bytes | str) -> dict[str, Any]:
    """Like `decode`, for JSON. It goes through msgpack, so that both take the very same values."""
    if not isinstance(data, str):
        raise Refusal(Code.BAD_MESSAGE, "Send JSON in a text message, not binary.")
    try:
        return decode(encode(msgspec.json.decode(data)))
    except (msgspec.DecodeError, OverflowError, RecursionError, UnicodeError):
        raise Refusal(Code.BAD_MESSAGE, "That message is not valid JSON.") from None


def as_json(message: bytes) -> bytes:
    return msgspec.json.encode(msgspec.msgpack.decode(message))


def read(value: object, shape: type[T], code: Code = Code.BAD_MESSAGE) -> T:
    """Converts `value` to `shape`, or raises a `Refusal` with `code` that names the wrong field."""
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        reason = str(error).replace("`$.", "`")
        # The reason can quote the sender at any length, and ends with the field's name.
        if len(reason) > 200:
            reason = f"{reason[:130]}...{reason[-60:]}"
        # An invisible character, such as a no-break space, may be just what is wrong.
        reason = "".join(each if each.isprintable() else "\ufffd" for each in reason)
        raise Refusal(code, f"{reason}.") from None


def request_id(message: dict[str, Any]) -> int | None:
    found = message.get("id")
    return found if type(found) is int else None  # `true` is an int to isinstance


def read_request(
    message: dict[str, Any], shapes: Mapping[Any, type[Request]] = _REQUESTS
) -> Request:
    """Validates the message, and returns it as the class that `shapes` has for its `type`."""
    if type(message.get("id")) is not int:
        raise Refusal(Code.BAD_MESSAGE, "A request needs an integer `id`.")
    kind = message.get("type")
    if None in message.values():
        message = _without_nils(message)
    if kind == "create" and isinstance(options := message.get("options"), dict):
        message = message | {"options": _options_without_nils(options)}
    # msgspec caches a struct's type, but would analyse the union again for every message.
    shape = shapes.get(kind) if isinstance(kind, str) else None
    request: Request = read(message, shape or AnyRequest)
    return request


def _without_nils(fields: dict[str, Any]) -> dict[str, Any]:
    """Returns the fields that are not nil, which is how JavaScript's `undefined` arrives."""
    return {name: value for name, value in fields.items() if value is not None}


def _options_without_nils(options: dict[str, Any]) -> dict[str, Any]:
    """Like `_without_nils`, but keeps a nil `clock`, which asks for an untimed duel."""
    given = _without_nils(options)
    if "clock" in options:
        clock = options["clock"]
        given["clock"] = _without_nils(clock) if isinstance(clock, dict) else clock
    return given


def read_reply(message: object, shape: type[T]) -> T:
    """Like `read`, for what a server has sent."""
    try:
        return read(message, shape)
    except Refusal as cause:
        reason = f"{cause} A newer Fowlplay may be able to read that."
        raise Refusal(Code.UNSUPPORTED_PROTOCOL, reason) from None


class _SeqAndState(msgspec.Struct):
    seq: int
    state: State


def read_update(room: str, message: dict[str, Any]) -> Update[State]:
    """Returns a pushed or stored update, without any events that this release does not know."""
    rest, events = read_reply(message, _SeqAndState), []
    for event in read(message.get("events"), list[dict[str, Any]]):
        with suppress(KeyError, TypeError, Refusal):
            events.append(read(event, _EVENTS[event["kind"]]))
    return Update(room, rest.seq, events, rest.state)


def encode_request(id: int, request: Request) -> bytes:
    data: bytes = msgpack.packb({"id": id, **msgspec.to_builtins(request)})
    return data


def encode_ok(id: int | None, reply: msgspec.Struct | None) -> bytes:
    return _with_fields({"type": "ok", "id": id}, reply)


def encode_error(id: int | None, refusal: Refusal) -> bytes:
    error = {"type": "error", "id": id, "code": refusal.code, "message": refusal.message}
    return encode({**error, "limit": refusal.limit} if refusal.limit else error)


def encode_notice(kind: str, details: msgspec.Struct | None = None, **fields: object) -> bytes:
    return _with_fields({"type": "notice", "kind": kind, **fields}, details)


def _with_fields(head: dict[str, Any], body: msgspec.Struct | None) -> bytes:
    return encode(head if body is None else head | msgspec.structs.asdict(body))


def _no_extensions(code: int, data: bytes) -> NoReturn:
    raise ValueError("extension types are not part of the protocol")
