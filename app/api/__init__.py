"""The HTTP door to the operations, and the page that it serves."""
