"""Version 1 of the API. Each route parses, checks access, calls an action and answers."""
