"""Writing into projects and to agents, under the promises of docs/files.md."""
