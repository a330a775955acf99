from balaf_gui.datasets.base import Request
from balaf_gui.datasets.tables.dataset import TableData
from balaf_gui.datasets.tables.files import TableFiles
from balaf_gui.datasets.tables.keys import TableKeys


class UserTable(TableKeys):
    """A CSV, Excel, JSON, Parquet or ARFF file of numbers, categories, texts or answers."""

    kind = "table"
    title = "Your table"
    takes_new_items = is_own = True

    def build(self, request: Request) -> TableData:
        return TableData(TableFiles(self, request))
