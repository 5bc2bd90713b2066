"""What the sidebar needs beyond the spec: thumbnails, and networks that suit the data."""
