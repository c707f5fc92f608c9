#!/usr/bin/env bash
# Runs the tests of the what-if page on the program $1. Further arguments go to Node.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/../.."

# Status 77 tells CTest that the tests are skipped.
[[ -d node_modules/playwright-core ]] && node --version && chromium --version || exit 77
RACKSIM=$1 exec node --test "${@:2}" tests/serve/*.test.js
