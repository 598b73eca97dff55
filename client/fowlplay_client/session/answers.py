"""Reads what is typed into a form's field, for both the screens and plain mode."""

import re
from collections.abc import Mapping
from typing import Any

from fowlplay_client.session.files import read_path
from fowlplay_client.session.text import SQUARE, read_number, read_square
from fowlplay_protocol.forms import Field
from fowlplay_protocol.island_layout import check_layout


def read_answer(field: Field, earlier: Mapping[str, Any], text: str) -> Any:
    """Returns the answer, or the field's default if nothing is typed. Raises ValueError."""
    if not (text := text.strip()):
        return field.default
    if field.kind == "folder":
        return read_path(text)
    if field.kind == "cats":
        if not (found := re.fullmatch(rf"(?P<a>{SQUARE})[\s,;]+(?P<b>{SQUARE})", text)):
            raise ValueError("Give both cats a row and a column, such as 3,5 4,1, or give nothing.")
        check_layout(earlier["size"], cats := [read_square(found[cat]) for cat in "ab"])
        return cats
    number = read_number(text)
    if field.bounds and not field.bounds[0] <= number <= field.bounds[1]:
        raise ValueError("Give a number from {} to {}.".format(*field.bounds))
    return number
