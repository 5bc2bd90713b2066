"""What release 0.1.0 stored and documented must go on working.

format-1/ and manual/ came from that release, through scripts/release_fixtures. Each NAME.shown.json
holds what it showed for NAME. When a test here fails, mend the code and leave those files alone.
"""
