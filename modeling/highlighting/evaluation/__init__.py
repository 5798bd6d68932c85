"""How good a model is on its own project: held-out figures, and whether one version is worse than another."""
