"""Which turns are corrections, and what they teach. No I/O."""
