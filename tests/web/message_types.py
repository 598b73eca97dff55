"""Writes the browser client's message types from the protocol's structs.

Run it after a change to the protocol: python -m tests.web.message_types
"""

import json
from pathlib import Path
from typing import get_args, get_type_hints

import msgspec

from fowlplay_protocol import duel, replies, requests, social
from fowlplay_protocol.events import Event
from fowlplay_server.games import GAMES
from fowlplay_server.net.dispatcher import Dispatcher
from fowlplay_server.net.plugin import Reply

FILE = Path(__file__).parents[2] / "client/fowlplay_web/messages.d.ts"
SCALARS = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean"}


def typescript(schema):
    if "$ref" in schema:
        return schema["$ref"]
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "anyOf" in schema:
        return " | ".join(sorted(map(typescript, schema["anyOf"])))
    match schema.get("type"):
        case "array" if "prefixItems" in schema:
            return f"[{', '.join(map(typescript, schema['prefixItems']))}]"
        case "array":
            return f"Array<{typescript(schema.get('items', {}))}>"
        case "object":
            return f"Record<string, {typescript(schema.get('additionalProperties', {}))}>"
        case kind:
            return "null" if kind == "null" else SCALARS.get(kind, "any")


def reply_type(handler):
    """Returns the struct with which a handler answers, or None."""
    returned = get_type_hints(handler.run)["return"]
    first = (get_args(returned) or [returned])[0]
    return replies.Accepted if first is Reply else None if first is type(None) else first


def declarations():
    answers = {tag: reply_type(each) for tag, each in Dispatcher(GAMES).handlers.items()}
    asked = get_args(requests.AnyRequest)
    unions = {
        "Request": asked,
        "Action": get_args(requests.AnyAction),
        "State": get_args(replies.State),
        "GameEvent": Event.__subclasses__(),
    }
    types = [*(each for union in unions.values() for each in union), social.ChatLine]
    _, schemas = msgspec.json.schema_components(
        [*types, *filter(None, answers.values())], ref_template="{name}"
    )
    optional_in = {each.__name__ for each in (*asked, duel.Resign)}  # the server sends every field
    lines = ["// Written by tests/web/message_types.py, from the protocol's structs."]
    for name, schema in sorted(schemas.items()):
        fields = (
            f"{field}{'?' * (name in optional_in and field not in schema['required'])}: "
            + typescript(each)
            for field, each in schema["properties"].items()
        )
        lines.append(f"export interface {renamed(name)} {{ {'; '.join(fields)} }}")
    for name, union in unions.items():
        lines.append(f"export type {name} = {' | '.join(renamed(t.__name__) for t in union)};")
    pairs = (
        f"{tag}: {answer.__name__ if answer else 'unknown'}" for tag, answer in answers.items()
    )
    return "\n".join([*lines, f"export interface Replies {{ {'; '.join(pairs)} }}", ""])


def renamed(name):
    return "RecordRequest" if name == "Record" else name  # TypeScript has a `Record` of its own


if __name__ == "__main__":
    FILE.write_text(declarations(), encoding="utf-8")
