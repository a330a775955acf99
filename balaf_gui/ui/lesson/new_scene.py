"""The dialog that adds a scene, which lives in `ui.authoring`."""

from balaf_gui.ui.authoring.new_scene import NewSceneDialog as NewScene

__all__ = ["NewScene"]
