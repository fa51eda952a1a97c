"""Run each as `python -m benchmarks.NAME`."""

import os

# Before numpy loads: one thread, as the `turnout` command uses.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
