"""The life of a rule. No I/O."""
