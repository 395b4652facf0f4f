"""Which files each agent loads, and so where the brief has to go."""
