#!/bin/sh
# Builds Ralph in this folder and links it into ~/.local/bin. After `git pull`, run it again to upgrade.
set -eu

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 1
}

[ $# -eq 0 ] || fail "install.sh takes no arguments. It builds Ralph and links it into ~/.local/bin."
cd -- "$(dirname -- "$0")"
bin="$HOME/.local/bin"
link="$bin/ralph"

for program in node npm git; do
  command -v "$program" > /dev/null || fail "$program is not installed. Ralph needs Node.js 20.20 or later, npm and git."
done
node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
  process.exit(major > 20 || (major === 20 && minor >= 20) ? 0 : 1)' ||
  fail "Ralph needs Node.js 20.20 or later, and this is $(node --version)."
if [ -e "$link" ] && [ ! -L "$link" ]; then
  fail "$link is there already, and is no link. Move it away and run this again."
fi

npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
npm run --silent build
chmod +x dist/main.js

mkdir -p "$bin"
target="$(pwd -P)/dist/main.js"
if [ -L "$link" ] && [ "$(readlink "$link")" != "$target" ]; then
  echo "Replacing the link to $(readlink "$link")."
fi
ln -sfn "$target" "$link"
version=$("$link" --version)
echo "Installed $version as $link."

case ":$PATH:" in
  *":$bin:"* | *":$bin/:"*)
    first=$(command -v ralph)
    [ "$(dirname "$first")" = "$bin" ] || echo "Another ralph comes first on your PATH: $first"
    ;;
  *)
    echo "$bin is not on your PATH. Add this line to your shell's profile:"
    echo "  export PATH=\"\$HOME/.local/bin:\$PATH\""
    ;;
esac
