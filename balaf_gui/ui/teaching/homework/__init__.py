"""Working through exercises, and handing them in."""
