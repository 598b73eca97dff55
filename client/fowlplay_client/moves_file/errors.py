"""How a moves file is refused."""


class MovesFileError(ValueError):
    """The message is fit to show a person: the cause and, where it has one, `line N`."""


def refusal(line: int | None, cause: str) -> MovesFileError:
    return MovesFileError(cause if line is None else f"line {line}: {cause}")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
