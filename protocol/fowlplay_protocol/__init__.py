"""What the server and its clients say to each other. No I/O and no rules live here."""

PROTOCOL_VERSION = 1
DEFAULT_PORT = 8765
