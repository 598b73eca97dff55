"""Keeps the screen straight when the terminal and Rich disagree about the width of some text.

They often do, for emoji sequences, Indic vowel signs and newly added characters. Textual writes
each line in one piece, so one such name would shift everything to the right of it.
"""

import re

from rich.cells import cell_len

_STYLE = r"\x1b\[[\d;]*m"
_RESET = "\x1b[0m"
_UNCERTAIN = r"[^\x00-\u02ff\u2010-\u25ff]"  # all but Latin letters, arrows, frames and blocks
# A phrase runs from an uncertain character to the next wide gap, frame or block.
_PHRASE = rf"[^\x1b\n]?{_UNCERTAIN}(?:{_STYLE}|[^ \x1b\n\u2500-\u259f]| (?!(?:{_STYLE})* ))*"
_TOKEN = re.compile(
    rf"\x1b\[\d+;(?P<column>\d+)H|{_STYLE}|(?P<phrase>{_PHRASE})(?P<gap>(?: |{_STYLE})*)|.", re.S
)
# A dialog's frame can cut an emoji off from the selector that gave it its second column.
_HALF_AN_EMOJI = re.compile(rf"([\u2500-\u259f](?:{_STYLE})+)\ufe0f")


def aligned(output: str) -> str:
    """Returns Textual's output with the cursor put in its right column after each uncertain phrase.

    The phrase's place and the gap after it are blanked first. A phrase that turns out narrower
    then leaves nothing stale behind, and one that turns out wider can spread into the gap.
    """
    if not re.search(_UNCERTAIN, output):
        return output
    output = _HALF_AN_EMOJI.sub(r"\1 ", output)
    pieces, column, style = [], 1, ""
    for token in _TOKEN.finditer(output):
        text, start, style_before = token[0], column, style
        style = [style, *re.findall(_STYLE, text)][-1]
        column = int(token["column"] or column + cell_len(re.sub(_STYLE, "", text)))
        if phrase := token["phrase"]:
            blanks = re.sub(rf"({_STYLE})|[^\x1b]+", _blank, phrase)
            text = (
                f"{blanks}{token['gap']}\x1b[{start}G{_RESET}{style_before}{phrase}"
                f"\x1b[{column}G{_RESET}{style}"
            )
        pieces.append(text)
    return "".join(pieces)


def _blank(style_or_text: re.Match[str]) -> str:
    return style_or_text[1] or " " * cell_len(style_or_text[0])
