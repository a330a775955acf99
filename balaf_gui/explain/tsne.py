"""t-SNE in a process of its own, because scikit-learn's cannot be interrupted.

Run as a script, this file reads vectors from its input and writes their places to its output. So
it imports nothing of BALAF's.
"""

import io
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

_PERPLEXITY = 30.0
_ITERATIONS = 500
_POLL = 0.05


def embed(vectors: NDArray[np.float64], check: Callable[[], object]) -> NDArray[np.float64]:
    """Return a place in the plane for each row. `check` is called often, and may raise."""
    command = [sys.executable, "-P", __file__]
    with TemporaryFile() as source:
        np.save(source, vectors)
        source.seek(0)
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=source, stdout=pipe, stderr=pipe) as child:
            try:
                while True:
                    with suppress(subprocess.TimeoutExpired):
                        output = child.communicate(timeout=_POLL)
                        break
                    check()
            finally:
                child.kill()
    if child.returncode:
        last_line = output[1].decode(errors="replace").strip().rpartition("\n")[2]
        raise ChildProcessError(last_line or f"its process ended with code {child.returncode}")
    return np.asarray(np.load(io.BytesIO(output[0])), dtype=float)


def _serve() -> None:
    if hasattr(os, "nice"):
        os.nice(5)
    os.environ["OMP_NUM_THREADS"] = "1"  # More threads would add up in another order each time.
    from sklearn.manifold import TSNE

    vectors = np.load(io.BytesIO(sys.stdin.buffer.read()))
    perplexity = min(_PERPLEXITY, max(len(vectors) / 10, 2))
    tsne, places = TSNE(perplexity=perplexity, max_iter=_ITERATIONS, random_state=0), io.BytesIO()
    np.save(places, tsne.fit_transform(vectors))
    sys.stdout.buffer.write(places.getvalue())


if __name__ == "__main__":
    _serve()
