"""Draws a QR code with characters."""

from io import StringIO

import segno


def qr_lines(link: str) -> list[str]:
    """Returns the code with its margin, two rows to a line. The blocks are its light squares."""
    segno.make_qr(link).terminal(out := StringIO(), compact=True, border=3)
    return out.getvalue().splitlines()
