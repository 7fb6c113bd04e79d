"""Tells the world about rolls: in a terminal, a text file or a Discord channel."""
