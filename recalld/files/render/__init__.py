"""The text of the files under `.amp/remember/`, from views of the store. No I/O."""
