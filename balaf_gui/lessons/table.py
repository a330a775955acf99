from balaf_gui.core.spec import Spec


class LessonTable(Spec, use_attribute_docstrings=True):
    """A table of a lesson's file. A key's docstring is its entry in the reference."""
