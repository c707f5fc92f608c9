#!/usr/bin/env bash
# Runs the tests of the Python package, as it is laid out in a wheel, on the build in $1.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/../.."

python=${RACKSIM_PYTHON:-/usr/bin/python3}
# Status 77 tells CTest that the tests are skipped.
"$python" -c 'import matplotlib, pandas, pytest, tqdm' || exit 77
rm -rf "$1/python"
cmake --install "$1" --component python --prefix "$1/python" >/dev/null
PYTHONPATH=$1/python exec "$python" -B -m pytest -q -p no:cacheprovider "${@:2}"
