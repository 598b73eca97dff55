"""`Calendar`, for the deadlines that outlast a restart."""


class Calendar:
    """Converts between a clock's `now`, the date, and uptime.

    Uptime is the date less all the time for which the server has been down. A deadline that is
    stored as an uptime is therefore put off by an outage, with no need to touch its room.
    """

    def __init__(self) -> None:
        self._downtime = 0.0
        self._date_less_now = 0.0

    def set(self, downtime: float, date: float, now: float) -> None:
        self._downtime, self._date_less_now = downtime, date - now

    def date(self, now: float) -> float:
        return now + self._date_less_now

    def uptime(self, now: float) -> float:
        return self.date(now) - self._downtime

    def now(self, uptime: float) -> float:
        return uptime + self._downtime - self._date_less_now
