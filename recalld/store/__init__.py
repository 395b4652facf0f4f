"""The SQLite record: schema, migrations and queries."""
