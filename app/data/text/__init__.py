"""Text as data: cutting it into tokens, and making samples of them."""
