"""Reads animals' moves from a file, however it was saved, without ever guessing at a mistake."""

from fowlplay_client.moves_file.errors import MovesFileError
from fowlplay_client.moves_file.reader import parse_moves, read_moves
from fowlplay_client.moves_file.source import MAX_BYTES
from fowlplay_client.moves_file.strings import clean_moves

__all__ = ["MAX_BYTES", "MovesFileError", "clean_moves", "parse_moves", "read_moves"]
