#!/bin/sh
# See that the tests have a Chromium: one on the PATH, or else Debian's, or else Playwright's.
set -eu
for name in chromium chromium-browser google-chrome; do
  command -v "$name" >/dev/null && exit 0
done
if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
  exec "$(dirname "$0")/need.sh" chromium
fi
exec "$1" install --with-deps chromium
