"""What the model is asked. Each job builds a Question and reads its answer, and does no I/O."""
