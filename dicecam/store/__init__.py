"""What lasts between evenings: the roll log, the settings and the tokens."""
