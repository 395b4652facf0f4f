"""A reader for each agent's logs, and the tailer that feeds them."""
