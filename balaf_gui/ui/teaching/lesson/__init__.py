"""The widgets with which a lesson is given."""
