"""The ways of reaching a model. Each is `async send(request, settings, paths) -> Reply`."""
