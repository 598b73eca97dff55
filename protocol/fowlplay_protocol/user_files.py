"""Turns a user's own file into text, whichever editor saved it."""

import re

_ENCODINGS = ["utf-8", "utf-8-sig", "cp1252"]
_ENCODINGS += ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_LINE_END = re.compile("\r\r\n|\r\n?")  # CR CR LF is a Windows line end that was converted twice


def decode(data: bytes) -> str:
    """Returns the text, with LF line ends. Binary data is left for the file's parser to refuse."""
    import chardet  # which takes too long to load for a command that reads no file

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return _LINE_END.sub("\n", data.decode(found["encoding"] or "utf-8", "replace"))
