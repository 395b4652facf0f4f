"""Putting the judge to work: what is asked, when, and what is done with the answers."""
