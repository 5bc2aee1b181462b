#!/usr/bin/env python3
"""Squares an n by n matrix in JAX, which first reserves most of the GPU for its pool."""

import sys

import jax


def main() -> None:
    n = int(sys.argv[1])
    matrix = jax.numpy.ones((n, n))
    (matrix @ matrix).block_until_ready()
    if statistics := jax.devices()[0].memory_stats():
        print(f"howbig: gpu_memory={statistics['peak_bytes_in_use']}")


if __name__ == "__main__":
    main()
