"""The local web server: a console for the players, an overlay for the stream, and their API."""
