"""Inspecting, overruling, enforcing and removing what recalld has learnt."""
