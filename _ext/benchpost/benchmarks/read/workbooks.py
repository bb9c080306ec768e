"""A sheet of an Excel workbook."""

from __future__ import annotations

import re
import zipfile
import zlib
from io import BytesIO
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup
from benchpost.benchmarks.model import error
from benchpost.benchmarks.read import delimited
from benchpost.benchmarks.read.source import check_size

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.read.source import Source

STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")

_REMEDY = "save it as .xlsx without a password, or as CSV"
_ADDRESS = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,8})"[^>]*(?<!/)>')
_UNCALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read(data: bytes, source: Source) -> Table:
    """Read the only sheet that holds a table, or the one that ``:records:`` names."""
    import python_calamine

    try:
        _check(data, source)
        sheet = _chosen(python_calamine.load_workbook(BytesIO(data)), source.records)
        values = sheet.to_python(skip_empty_area=False)
    except (python_calamine.CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as failure:
        raise error("the file is no workbook that can be read", _REMEDY) from failure
    rows = [list(map(_text, row)) for row in values]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        is_title = left == (sheet.start or (0, 0))[1] and top == bottom
        for row in rows[top : bottom + 1] if not is_title else ():
            row[left : right + 1] = rows[top][left : left + 1] * len(row[left : right + 1])
    has_points = any(isinstance(value, float) and value % 1 for row in values for value in row)
    return delimited.table_in(rows, source, has_points=has_points)


def _check(data: bytes, source: Source) -> None:
    """Refuse what would not fit in memory: a sheet is loaded as a grid, up to its last cell."""
    with zipfile.ZipFile(BytesIO(data)) as archive:
        source.check_unpacked(sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            raise error("the file is a zip archive, but no .xlsx workbook", f"unpack it; {_REMEDY}")
        for name in archive.namelist():
            content = archive.read(name)
            if _UNCALCULATED.search(content):
                remedy = "open it in a spreadsheet program, and save it again"
                raise error("the workbook has formulas that were never calculated", remedy)
            if addresses := _ADDRESS.findall(content) if "worksheets/" in name else []:
                letters = max((each for each, _ in addresses), key=lambda x: (len(x), x))
                width = sum((x - 64) * 26**power for power, x in enumerate(reversed(letters)))
                check_size(width * max(int(row) for _, row in addresses))


def _chosen(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    if name:
        if name not in workbook.sheet_names:
            raise lookup.unknown("sheet", name, workbook.sheet_names)
        return workbook.get_sheet_by_name(name)
    sheets = [
        workbook.get_sheet_by_name(each.name)
        for each in workbook.sheets_metadata
        if (each.typ, each.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    ]
    filled = [sheet for sheet in sheets if sheet.start]
    if not filled:
        raise error("the file is empty", "add a header and results")
    filled = [sheet for sheet in filled if min(sheet.height, sheet.width) > 1] or filled
    if len(filled) > 1:
        names = " and ".join(f'"{sheet.name}"' for sheet in filled)
        raise error(f"the sheets {names} each hold a table", "name one in :records:")
    return filled[0]


def _text(value: object) -> str:
    """A cell's value. Like Excel, this keeps 15 digits, so 0.1 + 0.2 is 0.3."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.15g}" if isinstance(value, float) else str(value)
