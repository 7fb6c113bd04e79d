"""Foundry VTT: the module that runs in its pages, in `module/`, and dicecam's side of the conversation."""
