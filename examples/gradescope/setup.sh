#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
cd "$(dirname "$0")"
packages=()
# shellcheck source=/dev/null
source ./settings

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install --yes ./uir*.deb "${packages[@]}"
chmod +x as-student

# uir-oracle is itself a conforming compiler, and the tests have their answers in their headers.
chmod go-rwx /usr/bin/uir-oracle /usr/bin/uir-server /usr/share/uir
uir-oracle doctor || true
