"""Events and results as sentences, for the screens' log and for plain mode."""

from fowlplay_protocol.common import Square
from fowlplay_protocol.replies import RoomSummary


def room_players(room: RoomSummary, between: str = ", ") -> str:
    """Returns who is in a listed room. The server names only the first few of a crowd."""
    count = len(room.players) if room.seated is None else room.seated
    names = between.join(room.players)
    if count > len(room.players) > 0:
        names += f" and {count - len(room.players)} more"
    return f"{count}: {names}" if count > 2 and names else names


def square(at: Square) -> str:
    return f"{at[0]},{at[1]}"


def minutes(ms: int) -> str:
    """As a clock shows it. It rounds up, so 0:00 means that the time really has run out."""
    whole, seconds = divmod(-(-ms // 1000), 60)
    return f"{whole}:{seconds:02}"
