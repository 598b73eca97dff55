"""Turns an exception into a message and an exit status."""

import os
import sys
from typing import NoReturn

from fowlplay_client import Refusal
from fowlplay_client.plain.terminal import blames_input, remark
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_protocol.text import printable
from fowlplay_protocol.user_code import UserCodeError


def exit_for(error: Exception) -> NoReturn:
    if isinstance(error, UserCodeError):
        sys.exit(str(error))  # its author's own traceback
    is_bad_input = isinstance(error, ValueError) or (
        isinstance(error, Refusal) and blames_input(error)
    )
    if is_bad_input or isinstance(error, CLIENT_ERRORS):
        remark(printable(str(error)))
    elif os.environ.get("FOWLPLAY_DEBUG"):
        raise error
    else:
        remark(printable(f"Fowlplay failed: {error!r}. FOWLPLAY_DEBUG=1 shows where."))
    sys.exit(2 if is_bad_input else 1)
