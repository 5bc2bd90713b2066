"""What both doors do with a call: parse it, give its job turns, and write its reply."""
