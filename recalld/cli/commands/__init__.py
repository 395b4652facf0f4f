"""One module for each topic. Each has a `commands` group, and imports what is slow on use."""
