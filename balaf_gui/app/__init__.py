"""The application with no Qt: the open scenario, playback, labelling, the view and commands."""
