"""The core: what a room is, and how rooms are loaded, changed, stored and shown. It knows no game."""
