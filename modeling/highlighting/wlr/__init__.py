"""Word-label regression: a hidden label for each word, and a regression on their shares."""
