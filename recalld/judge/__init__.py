"""The optional model: back ends, prompts and budget."""
