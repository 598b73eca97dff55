"""The rooms at work: takes their commands in turn, stores the result, and tells the audience."""
