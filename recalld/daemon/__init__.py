"""The lock, watcher, schedule, control socket and service installation."""
