"""The tour, lessons, the room and homework."""
