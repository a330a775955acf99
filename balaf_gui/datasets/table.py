"""A user's own table."""

from balaf_gui.datasets.base import Request
from balaf_gui.datasets.tables.dataset import TableData
from balaf_gui.datasets.tables.files import Files
from balaf_gui.datasets.tables.keys import TableKeys


class Table(TableKeys):
    """A CSV, TSV or xlsx file with columns of numbers, categories or text."""

    kind = "table"
    title = "Your table"

    def build(self, request: Request) -> TableData:
        return TableData(Files(self, request.folder, request.progress), request.seed)
