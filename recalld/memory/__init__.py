"""Claims, their gates and their formats. No I/O."""
