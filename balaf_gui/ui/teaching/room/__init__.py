"""The projector's side of the room."""
