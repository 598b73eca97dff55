"""The messages that the server and its clients exchange, and the helpers that both sides need."""

PROTOCOL_VERSION = 1
DEFAULT_PORT = 8765
JSON_SUBPROTOCOL = "fowlplay.json"
