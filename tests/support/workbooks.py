"""Reads a workbook with another library than the one that wrote it."""

import io

from python_calamine import CalamineWorkbook


def read_workbook(data):
    """Returns each sheet's rows, by its name."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }
