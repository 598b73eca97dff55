"""Room codes: eight Crockford base32 characters, made to be read aloud."""

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
CODE_LENGTH = 8
PUBLIC_ISLAND = "ISLAND"

_LOOK_ALIKES = str.maketrans("OIL", "011")


def read_code(text: str) -> str | None:
    """Returns the room code that a person means by `text`, or None if it cannot be one."""
    code = text.strip().upper().replace("-", "")
    if code == PUBLIC_ISLAND:
        return code
    code = code.translate(_LOOK_ALIKES)
    return code if len(code) == CODE_LENGTH and all(c in ALPHABET for c in code) else None
