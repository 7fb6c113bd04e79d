"""The evening in review: each player's rolls, criticals and luck."""
