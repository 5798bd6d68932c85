"""The default method: several scorers of sentences, weighed on held-out records."""
