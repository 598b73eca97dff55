"""Writes a table of results as an Excel workbook, which opens alike under any regional settings."""

from collections.abc import Sequence
from datetime import datetime
from typing import BinaryIO

_SHEET_ROWS = 1_048_575  # the most that Excel takes under a header
_WIDTHS = dict.fromkeys(["name", "first", "second", "player", "about", "ended"], 26)
_LEAST_WIDTH = 12


class Workbook:
    """Takes rows one at a time. Until `save` they wait in the folder `scratch`, or in memory."""

    def __init__(
        self, file: BinaryIO, title: str, columns: Sequence[str], scratch: str | None = None
    ) -> None:
        import xlsxwriter  # most processes never need it

        waiting = {"constant_memory": True, "tmpdir": scratch} if scratch else {"in_memory": True}
        self._book = xlsxwriter.Workbook(file, {**waiting, "remove_timezone": True})
        self._title, self._columns = title, columns
        self._bold = self._book.add_format({"bold": True})
        self._text = self._book.add_format({"num_format": "@"})  # so it is text after an edit too
        self._date = self._book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._add_sheet()

    def save(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        try:
            self._book.close()
        except FileCreateError as wrapper:
            raise wrapper.args[0] from None  # the OSError

    def add_row(self, cells: Sequence[object]) -> None:
        if self._row == _SHEET_ROWS:
            self._add_sheet()
        self._row += 1
        for column, value in enumerate(cells):
            if isinstance(value, str):  # of which `write` could make a formula or a link
                self._sheet.write_string(self._row, column, value, self._text)
            elif isinstance(value, datetime):
                self._sheet.write_datetime(self._row, column, value, self._date)
            else:
                self._sheet.write(self._row, column, value)

    def _add_sheet(self) -> None:
        number = len(self._book.worksheets()) + 1
        name = self._title if number == 1 else f"{self._title} {number}"
        self._sheet, self._row = self._book.add_worksheet(name), 0
        self._sheet.freeze_panes(1, 0)
        for column, heading in enumerate(self._columns):
            width = _WIDTHS.get(heading, max(_LEAST_WIDTH, len(heading) + 2))
            self._sheet.set_column(column, column, width)
            self._sheet.write_string(0, column, heading, self._bold)
