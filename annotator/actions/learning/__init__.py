"""How each kind of question trains and measures a version. Each module has `arguments` and `learn`."""
