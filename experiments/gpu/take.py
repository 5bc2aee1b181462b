#!/usr/bin/env python3
"""Takes so many MiB of a GPU, and frees them again. It needs only NVIDIA's driver."""

import argparse
import ctypes
import sys
import time

OUT_OF_MEMORY = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mebibytes", type=int)
    parser.add_argument("--hold", type=float, default=0, help="for so many milliseconds")
    parser.add_argument("--device", type=int, default=0)
    options = parser.parse_args()
    driver = ctypes.CDLL("libcuda.so.1")

    def call(name: str, *arguments: object) -> None:
        if status := driver[name](*arguments):
            sys.exit("Error: out of memory" if status == OUT_OF_MEMORY else f"{name}: {status}")

    device, context, address = ctypes.c_int(), ctypes.c_void_p(), ctypes.c_ulonglong()
    call("cuInit", 0)
    call("cuDeviceGet", ctypes.byref(device), options.device)
    call("cuDevicePrimaryCtxRetain", ctypes.byref(context), device)
    call("cuCtxSetCurrent", context)
    call("cuMemAlloc_v2", ctypes.byref(address), ctypes.c_size_t(options.mebibytes << 20))
    if options.hold:
        time.sleep(options.hold / 1000)
    call("cuMemFree_v2", address)


if __name__ == "__main__":
    main()
