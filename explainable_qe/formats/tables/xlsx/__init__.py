"""Excel workbooks."""

from explainable_qe.formats.registry import Format, register
from explainable_qe.formats.tables.xlsx.reading import is_workbook, open_workbook
from explainable_qe.formats.tables.xlsx.writing import write_workbook

register(
    Format(
        name="xlsx",
        title="XLSX",
        suffixes=(".xlsx",),
        description="An export is your workbook with our columns added, and the errors marked in the text.",
        read=open_workbook,
        recognises=lambda path, head: is_workbook(path),
        write=write_workbook,
        binary=True,
        keeps_review=True,
    )
)
