"""The code that makes the shipped weights. It is not part of the installed package."""
