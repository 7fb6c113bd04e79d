"""Tells the world about rolls: a terminal, a text file, Discord, OBS, webhooks and Foundry VTT."""
