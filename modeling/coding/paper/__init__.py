"""The system of Lau (2007): word features, C4.5 and naive Bayes, with a classifier for each code."""
