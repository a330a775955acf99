"""What an exercise in a lesson's file may say."""

from typing import Literal

from pydantic import Field

from balaf_gui.core.spec import Spec


class Exercise(Spec):
    """A task for a student who works through the lesson alone."""

    kind: Literal["number", "choice", "text", "goal"] = Field(
        title="Kind", description="How it is answered."
    )
