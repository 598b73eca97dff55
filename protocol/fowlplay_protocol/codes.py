"""The codes of rooms and for devices, in Crockford's base32, which is made to be read aloud."""

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
CODE_LENGTH = 8
DEVICE_CODE_LENGTH = 10
PUBLIC_ISLAND = "ISLAND"

_LOOK_ALIKES = str.maketrans("OIL", "011")


def read_code(text: str, length: int = CODE_LENGTH) -> str | None:
    """Returns the code that a person means by `text`, or None if it cannot be one."""
    code = text.strip().upper().replace("-", "")
    if code == PUBLIC_ISLAND and length == CODE_LENGTH:
        return code
    code = code.translate(_LOOK_ALIKES)
    return code if len(code) == length and all(c in ALPHABET for c in code) else None


def device_link(page: str, code: str) -> str:
    return f"{page}#/code/{code}"
