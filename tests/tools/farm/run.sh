#!/usr/bin/env bash
# Runs the tests beside this file with $KILN_PYTHON or python3, or exits with 77 if that lacks what they need.
python=${KILN_PYTHON:-python3}
if ! "$python" -c 'import distributed, pytest'; then
    echo "SKIPPED: $python has no Dask Distributed or no pytest"
    exit 77
fi
exec "$python" -B -m pytest --quiet "$(dirname "${BASH_SOURCE[0]}")"
