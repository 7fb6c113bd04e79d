"""The life of a roll: a state, the events that change it, and one pure step. No threads, files or SQL."""
