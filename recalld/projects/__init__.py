"""Git access, and which project a directory belongs to."""
