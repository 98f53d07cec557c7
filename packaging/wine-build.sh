#!/bin/bash
# Builds the Windows installer and the portable zip into dist/, on Debian, as root.
set -euo pipefail
source "$(dirname "$0")/wine/environment.sh"

prepare
build
