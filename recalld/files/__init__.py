"""Rendering, safe writes, managed sections and delivery to each agent."""
