"""Pictures, animations and curves of the stage, for the window and `balaf render`."""
