"""The door of the Your code page. It takes code, so it is opened only in the user's own browser."""
