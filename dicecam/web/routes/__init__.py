"""The HTTP and WebSocket routes, one topic a file. docs/http-api.md describes them."""
