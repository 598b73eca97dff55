"""From a path to lines of text, whichever program saved them."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from fowlplay_client.moves_file.errors import MovesFileError, refusal
from fowlplay_protocol.text import quoted

MAX_BYTES = 64 * 1024

_MARKS = (  # UTF-32 first: its little-endian mark begins with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")  # office files, RTF, PDF
_DOS_END_OF_FILE = "\x1a"
_LINE_END = re.compile(r"\r{0,2}\n|[\r\v\f\x85\u2028\u2029]")  # CR CR LF is CR LF converted twice
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")


def read_bytes(path: Path | str, max_bytes: int) -> bytes:
    """Reads rather than asks for the size, because pipes and devices have none."""
    shown = quoted(str(path), most=200)
    if not str(path).strip():
        raise MovesFileError("No moves file was named.")
    try:
        file = Path(path).expanduser()
        if file.is_dir():
            raise MovesFileError(f"{shown} is a folder, not a moves file.")
        with file.open("rb") as stream:
            data = stream.read(max_bytes + 1)
    except MovesFileError:
        raise
    except FileNotFoundError:
        raise MovesFileError(f"There is no such file as {shown}.") from None
    except OSError as error:
        raise MovesFileError(f"Cannot read {shown}: {error.strerror or error}.") from None
    except (ValueError, RuntimeError):  # a NUL in the path; `~somebody` who has no home
        raise MovesFileError(f"Cannot read {shown}: it is not a valid path.") from None
    if len(data) > max_bytes:
        raise MovesFileError(f"{shown} is too large for a moves file: over {max_bytes:,} bytes.")
    return data


def decode_lines(data: bytes) -> list[str]:
    if data.startswith(_DOCUMENTS):
        raise MovesFileError("The moves file is a document or workbook: save it as text or CSV.")
    text = _decode(data).rstrip(_DOS_END_OF_FILE)
    if not text.strip("\ufeff \t\r\n") or text.isspace():
        raise MovesFileError("The moves file is empty.")
    lines = _LINE_END.split(text)
    for number, line in enumerate(lines, 1):
        if _CONTROL.search(line):
            raise refusal(number, "this is binary data, not text. Save the file as text or CSV.")
    return lines


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            try:
                return data.decode(encoding)
            except UnicodeDecodeError:
                raise MovesFileError(
                    f"The moves file is binary, or damaged {encoding.upper()} text."
                ) from None
    if b"\0" in data and (text := _decode_unmarked_wide(data)):
        return text
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def _decode_unmarked_wide(data: bytes) -> str | None:
    """Moves are ASCII, so the right encoding is the one that finds the most ASCII."""
    texts = []
    for encoding in _WIDE_ENCODINGS:
        with suppress(UnicodeDecodeError):
            texts.append(data.decode(encoding))
    best = max(texts, key=_ascii_count, default="")
    return best if _ascii_count(best) * 4 > len(best) else None


def _ascii_count(text: str) -> int:
    return sum(" " <= character <= "~" for character in text)
