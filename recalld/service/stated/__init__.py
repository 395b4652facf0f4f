"""Stated memory: what people say once and mean to last."""
