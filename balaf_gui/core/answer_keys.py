from typing import Annotated, Literal

from pydantic import Field

from balaf_gui.core.spec import Advanced, Spec


class AnswerKeys(Spec):
    """These keys describe a table of answers, for the `table` dataset and the `recorded` oracle."""

    item_column: Annotated[str | None, Advanced()] = Field(
        default=None,
        title="Item column",
        description="Says which item an answer is about. Left out: one named like item or task.",
    )
    labeller_column: Annotated[str | None, Advanced()] = Field(
        default=None,
        title="Labeller column",
        description="Says who answered. Left out: one named like labeller or worker.",
    )
    answer_column: Annotated[str | None, Advanced()] = Field(
        default=None,
        title="Answer column",
        description="Left out: one named like answer or label.",
    )
    labeller_columns: Annotated[tuple[str, ...] | None, Advanced()] = Field(
        default=None,
        min_length=1,
        title="A column for each labeller",
        description="For a table with a row for each item. An empty cell was not asked.",
    )
    unknown: Annotated[tuple[str, ...] | None, Advanced()] = Field(
        default=None, title="Means “I don't know”", description="The answers that are ⊥."
    )
    items_by: Annotated[Literal["id", "row"] | None, Advanced()] = Field(
        default=None,
        title="Items are named by",
        description="IDs, or rows counted from 0. In a dataset, row makes every row an item of "
        "its own. Left out: the reading that fits.",
    )
