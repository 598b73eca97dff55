"""Tells a title or header from a mistyped first string.

Refusing a title costs its writer one `#`. Skipping a mistyped string could give every animal
its neighbour's moves. So a line is a title only if nothing on it looks like a try at moves.
"""

from collections.abc import Sequence

from fowlplay_client.moves_file.labels import Label, Names
from fowlplay_client.moves_file.words import Word, move_letters_in

_HEADINGS = frozenset(
    (
        "and", "animal", "column", "data", "direction", "file", "for", "game", "id", "index",
        "input", "island", "list", "move", "movement", "name", "no", "note", "of", "path", "plan",
        "round", "route", "row", "rule", "run", "sample", "sequence", "step", "string", "test",
        "the", "tick", "title", "turn",
    )
)  # fmt: skip
_SPELT_OUT = frozenset(("u", "d", "l", "r", "up", "down", "left", "right"))


def is_heading(word: Word) -> bool:
    """A word that people put above or before moves: Moves, Run1, animal_name."""
    parts = word.text.casefold().rstrip("0123456789_").split("_")
    return all(part.removesuffix("s") in _HEADINGS for part in parts)


def is_near_miss(text: str, steps: int) -> bool:
    """At most one slip of the finger away from a good string."""
    letters = move_letters_in(text)
    return letters > 0 and max(len(text), steps) - letters <= 1


def is_title(words: Sequence[Word], names: Names, steps: int) -> bool:
    labels, rest = _labels_and_rest(words, names, trust_doubtful=False)
    if labels and (not rest or any(label.words[-1].has_colon for label in labels)):
        return False
    if len(words) == 1 and is_near_miss(words[0].text, steps):  # even RUN, if steps is 3
        return False
    rest = _without_legend(rest)
    others = [word for word in rest if not is_heading(word) and not word.is_number]
    if not others:
        return not (len(words) == 1 and words[0].is_number and len(words[0].text) == steps)
    if any(_is_try_at_moves(word, steps) for word in others) or _is_spelt_out(others):
        return False
    if any(word.has_colon for word in words) and _is_wrong_keys(others[-1].text, steps):
        return False
    text = "".join(word.text for word in others)
    is_prose = any(is_heading(word) and not word.has_colon for word in rest)
    return is_prose or not (_mostly_moves(text) or _is_wrong_keys(text, steps))


def names_across(
    words: Sequence[Word], names: Names, steps: int, trust_doubtful: bool
) -> list[Label] | None:
    """The names on a line that lists the animals, as a spreadsheet's top row does."""
    labels, rest = _labels_and_rest(words, names, trust_doubtful)
    others = [word for word in rest if not is_heading(word) and not word.is_number]
    if any(word.is_moves or is_near_miss(word.text, steps) for word in others):
        return None
    if any(label.words[-1].has_colon for label in labels):
        return None
    if len(labels) == len(names) > 1:
        return labels
    if labels and others and len(labels) + len(others) == len(names):
        in_cells = all(word.ends_cell for word in others if word is not words[-1])
        if len(labels) > 1 or (in_cells and labels[0].words[-1].ends_cell):
            raise names.unknown(others[0])
    return labels if len(labels) > 1 and not any(label.doubtful for label in labels) else None


def _labels_and_rest(
    words: Sequence[Word], names: Names, trust_doubtful: bool
) -> tuple[list[Label], list[Word]]:
    labels, rest, at = [], [], 0
    while at < len(words):
        label = names.label_at(words, at)
        if label and (trust_doubtful or not label.doubtful):
            labels.append(label)
            at += len(label.words)
        else:
            rest.append(words[at])
            at += 1
    return labels, rest


def _without_legend(words: list[Word]) -> list[Word]:
    """Drops the bracket from `Moves (U/D/L/R)`."""
    for at, word in enumerate(words):
        legend = words[at + 1 : at + 5]
        letters = sorted(letter.text.upper() for letter in legend)
        if is_heading(word) and "(" in word.gap and letters == ["D", "L", "R", "U"]:
            return words[: at + 1] + words[at + 5 :]
    return words


def _mostly_moves(text: str) -> bool:
    return move_letters_in(text) * 2 >= len(text)


def _is_try_at_moves(word: Word, steps: int) -> bool:
    if word.is_moves:
        return len(word.text) > 1 or steps == 1
    shouted = word.text.isupper() and len(word.text) >= steps and _mostly_moves(word.text)
    return shouted or (is_near_miss(word.text, steps) and not word.text.istitle())


def _is_wrong_keys(text: str, steps: int) -> bool:
    """As long as a string, like WASD, and not plainly a word, like Pets."""
    return len(text) == steps and not (text.istitle() and not move_letters_in(text))


def _is_spelt_out(words: Sequence[Word]) -> bool:
    """As in `D D X D` and `down down left up`."""
    return sum(word.text.casefold() in _SPELT_OUT for word in words) > 1
