#!/bin/sh
# UNTESTED: this has never run on a Mac. It needs macOS 13 or later.
# The first start fetches uv, which fetches Python and the packages. Later starts need no network.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# iCloud does not sync this place. Where it syncs, it can hide Qt's plug-ins from Qt.
runtime="$HOME/Library/Application Support/balaf/runtime"
uv=$runtime/uv/uv
python=$runtime/environment/bin/python

fail() {
  echo "$1" >&2
  exit 1
}

version=$(sw_vers -productVersion)
[ "${version%%.*}" -ge 13 ] || fail "BALAF needs macOS 13 or later, and this is $version."
for wheel in "$here"/balaf_gui-*.whl; do
  [ -f "$wheel" ] || fail "Keep this script in the folder that it came in."
done

unset PYTHONHOME PYTHONPATH QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH
wanted=$(cksum <"$wheel")
if [ ! -x "$python" ] || [ "$(cat "$runtime/ready" 2>/dev/null)" != "$wanted" ]; then
  echo "Setting up BALAF in $runtime. This takes a few minutes, once." >&2
  offline="The set-up failed. The first start needs the network."
  export UV_UNMANAGED_INSTALL="$runtime/uv" UV_PYTHON_INSTALL_DIR="$runtime/python" UV_NO_CACHE=1
  mkdir -p "$runtime"
  if [ ! -x "$uv" ]; then
    curl -fsSL -o "$runtime/install-uv.sh" https://astral.sh/uv/install.sh || fail "$offline"
    sh "$runtime/install-uv.sh" >&2 || fail "$offline"
  fi
  if [ ! -x "$python" ]; then
    "$uv" venv --clear --seed --managed-python --python 3.12 "$runtime/environment" || fail "$offline"
  fi
  "$uv" pip install --python "$python" --only-binary :all: --reinstall-package balaf-gui "$wheel" ||
    fail "$offline"
  echo "$wanted" >"$runtime/ready"
fi
exec "$python" -P -m balaf_gui "$@"
