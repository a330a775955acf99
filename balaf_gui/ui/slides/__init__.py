"""Pictures, animations and curves for slides, from the window and from `balaf render`."""
