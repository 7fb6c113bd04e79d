"""Picture files, cameras, videos and streams, as pictures and timestamped frames."""
