"""The use cases that the daemon and the commands share."""
