"""What the sidebar needs beyond the spec: its choices, thumbnails, and advice on a change."""
