"""Does a target's imports once, and forks a fresh process for each probe.

It is given to the target's own interpreter with -c, followed by the first probe's program and
arguments. It answers preloader.cpp on its standard input, in words that each end in a NUL.
"""

from __future__ import annotations

import sys

# As the interpreter would have put the script's folder there, and not the current one.
PREPENDS_PATH = sys.path[0] == ""
if PREPENDS_PATH:
    del sys.path[0]
STARTING_MODULES = set(sys.modules)

import array
import atexit
import builtins
import ctypes
import fcntl
import importlib.machinery
import os
import random
import re
import resource
import socket
import stat
import time
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

LIBC = ctypes.CDLL(None)  # Conda's Python is built without the newer calls.
BORN = time.monotonic() - time.process_time()
PAGE = resource.getpagesize()
PR_SET_PDEATHSIG, SIGKILL, CUDA_NOT_INITIALIZED = 1, 9, 3
WEIGHTY_SHARE = 0.01


class Cold(Exception):
    """Why a fork would not run as a fresh process does."""


class Line:
    """A socket that carries words, and descriptors."""

    def __init__(self, descriptor: int) -> None:
        self.socket = socket.socket(fileno=descriptor)
        self.socket.setblocking(True)

    def send(self, *words: object) -> None:
        self.socket.send(b"".join(os.fsencode(str(word)) + b"\0" for word in words))

    def receive(self) -> tuple[list[str], list[int]]:
        data, attached, _, _ = self.socket.recvmsg(1 << 18, socket.CMSG_SPACE(16))
        if not data:
            os._exit(0)
        descriptors = array.array("i", attached[0][2] if attached else b"")
        return os.fsdecode(data).split("\0")[:-1], list(descriptors)


class Arguments(list):  # type: ignore[type-arg]
    """sys.argv during the imports, which must not depend on it."""

    were_read = False

    def __getitem__(self, place: Any) -> Any:
        self.were_read = self.were_read or place != 0
        return super().__getitem__(place)

    def __iter__(self) -> Iterator[str]:
        self.were_read = True
        return super().__iter__()


def read(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.read())


def open_files() -> dict[int, str]:
    paths = {int(name): f"/proc/self/fd/{name}" for name in os.listdir("/proc/self/fd")}
    return {fd: os.readlink(path) for fd, path in paths.items() if os.path.lexists(path)}


def mapped_files() -> Iterator[tuple[int, int, str, str]]:
    for line in read("/proc/self/maps").splitlines():
        addresses, rights, _, _, inode, *path = line.split(maxsplit=5)
        if inode != "0":
            start, end = (int(address, 16) for address in addresses.split("-"))
            yield start, end, rights, "".join(path)


def resident_file_pages() -> list[tuple[int, int]]:
    """The address and length of each stretch."""
    stretches = []
    with open("/proc/self/pagemap", "rb", buffering=0) as pagemap:
        for start, end, rights, path in mapped_files():
            if rights.startswith("r") and not path.startswith("/dev/"):
                entries = os.pread(pagemap.fileno(), (end - start) // PAGE * 8, start // PAGE * 8)
                high_bytes = entries[7 if sys.byteorder == "little" else 0::8]
                stretches += [(start + present.start() * PAGE, len(present[0]) * PAGE)
                              for present in re.finditer(b"[\x80-\xff]+", high_bytes)]
    return stretches


def has_started_cuda() -> bool:
    try:
        driver = ctypes.CDLL("libcuda.so.1", mode=os.RTLD_NOLOAD)
    except OSError:
        return False
    return bool(driver.cuDeviceGetCount(ctypes.byref(ctypes.c_int())) != CUDA_NOT_INITIALIZED)


def stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def origin(module: object) -> str:
    # Asking for an attribute would wake a module that loads itself lazily.
    is_module = issubclass(type(module), types.ModuleType)
    path = object.__getattribute__(module, "__dict__").get("__file__") if is_module else None
    return path if isinstance(path, str) else ""


def peak_bytes() -> int:
    return 1024 * int(read("/proc/self/status").partition("VmHWM:")[2].split()[0])


def weights() -> tuple[float, float]:
    """The age and the peak of this process."""
    return time.monotonic() - BORN, peak_bytes()


def callers() -> Iterator[types.FrameType]:
    frame: types.FrameType | None = sys._getframe()
    while frame := frame and frame.f_back:
        yield frame


def first_path(program: list[str]) -> str:
    if program[0] == "-c":
        return ""
    return os.getcwd() if program[0] == "-m" else os.path.dirname(os.path.realpath(program[0]))


class Imports:
    """All that has been loaded, and what a fork must put right."""

    def __init__(self) -> None:
        self.program = sys.argv[1:]
        self.environment = dict(os.environ)
        self.packages: set[str] = set()
        self.output = [LIBC.memfd_create(name, 0) for name in (b"stdout", b"stderr")]
        for stream, kept in enumerate(self.output, 1):
            os.dup2(kept, stream)
        self.own_files = set(open_files())
        self.random_state = random.getstate()
        self.seeded_state: Any = None
        self.stamps: dict[str, tuple[int, int] | None] = {}
        self.pages: list[tuple[int, int]] = []
        self.own_modules = set(sys.modules) - STARTING_MODULES
        self.weighty_parts: list[str] = []
        self.arguments = sys.argv = Arguments(self.program)
        if PREPENDS_PATH:
            sys.path.insert(0, first_path(self.program))

    def load(self, names: list[str], are_named: bool) -> tuple[float, float]:
        """Returns the seconds and the CPU seconds: for the named, on their clocks."""
        def clocks() -> tuple[float, float]:
            return time.monotonic(), time.process_time() + sum(os.times()[2:4])

        began = (0.0, 0.0) if are_named else clocks()
        for name in names:
            before = weights()
            try:
                importlib.import_module(name)
            except BaseException as error:
                raise Cold(f"importing {name} raised {type(error).__name__}: {error}") from None
            self.packages.add(name.partition(".")[0])
            if any(now > then * (1 + WEIGHTY_SHARE) for then, now in zip(before, weights())):
                self.weighty_parts.append(name)
        ended = clocks()
        sys.stdout.flush()
        sys.stderr.flush()
        self.check_forkable()
        if random.getstate() != self.random_state:
            self.seeded_state = random.getstate()
        self.stamps = {path: stamp(path) for path in map(origin, list(sys.modules.values())) if path}
        self.pages = resident_file_pages()
        return ended[0] - began[0], ended[1] - began[1]

    def check_forkable(self) -> None:
        if has_started_cuda():
            raise Cold("an import has started CUDA, which cannot be forked")
        if self.arguments.were_read:
            raise Cold("an import reads the arguments; name only libraries")
        if os.path.isdir(self.program[0]) or self.program[0].endswith((".zip", ".pyz", ".pyc")):
            raise Cold("the program is no script; run it with -m")
        for name in self.own_modules.difference(sys.builtin_module_names):
            if PREPENDS_PATH and os.path.isfile(path := os.path.join(first_path(self.program), name + ".py")):
                raise Cold(f"{path} has the name of a module that preloading needs")
        try:
            os.waitpid(-1, os.WNOHANG)
            raise Cold("an import has started a process")
        except ChildProcessError:
            pass
        # OpenBLAS and its like stop their threads for a fork, and start them again when needed.
        if (child := os.fork()) == 0:
            os._exit(0)
        os.waitpid(child, 0)
        for _ in range(20):
            if len(os.listdir("/proc/self/task")) == 1:
                break
            time.sleep(0.005)
        else:
            raise Cold("an import has started a thread, which a fork would lack")
        for fd, path in open_files().items():
            if fd not in self.own_files and not (stat.S_ISCHR(os.fstat(fd).st_mode) or self.is_read(fd)):
                raise Cold(f"an import keeps {path} open, which all probes would share")
        for _, _, rights, path in mapped_files():
            if rights == "rw-s":
                raise Cold(f"an import has mapped {path}, which all probes would share")

    @staticmethod
    def is_read(fd: int) -> bool:
        return (stat.S_ISREG(os.fstat(fd).st_mode)
                and fcntl.fcntl(fd, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY)

    def check_unchanged(self) -> None:
        for path, then in self.stamps.items():
            if stamp(path) != then:
                raise Cold(f"{path} has changed since it was imported")

    def make_own(self) -> None:
        """Gives a fork what it would have had if it had done the imports itself."""
        # The kernel leaves a fork to map its libraries' pages again, so it would read as smaller.
        for address, length in self.pages:
            bytes(memoryview(ctypes.cast(address, ctypes.POINTER(ctypes.c_char * (1 << 40)))[0])[:length:PAGE])
        for fd in set(open_files()) - self.own_files:
            if self.is_read(fd):
                again = os.open(f"/proc/self/fd/{fd}", os.O_RDONLY)
                os.lseek(again, os.lseek(fd, 0, os.SEEK_CUR), os.SEEK_SET)
                os.dup2(again, fd, inheritable=False)
                os.close(again)
        if self.seeded_state:
            random.setstate(self.seeded_state)
        # These tell a generator that the system seeded from one that an import did.
        numpy, torch = sys.modules.get("numpy.random"), sys.modules.get("torch")
        if numpy and numpy.get_state()[2] == 623:
            numpy.seed()
        if torch and torch.initial_seed() >= 1 << 32:
            torch.default_generator.seed()

    def enter(self, environment: dict[str, str]) -> None:
        changed = {name: value for name, value in environment.items()
                   if self.environment.get(name) != value}
        if "TMPDIR" in changed:  # An import may have put a cache there.
            for name, value in os.environ.items():
                if value.startswith(self.environment["TMPDIR"] + "/"):
                    os.environ[name] = value.replace(self.environment["TMPDIR"], changed["TMPDIR"])
        os.environ.update(changed)
        if "tempfile" in sys.modules:
            vars(sys.modules["tempfile"])["tempdir"] = None
        for stream, kept in enumerate(self.output, 1):
            os.write(stream, os.pread(kept, 1 << 20, 0))
            os.close(kept)


class Witness:
    """Tells howbig how the target goes about its imports."""

    def __init__(self, report: str, packages: set[str]) -> None:
        self.report = report
        self.packages = packages
        self.pid = os.getpid()
        self.asked_for: list[str] = []

    def write(self, lines: list[str], mode: str = "ab") -> None:
        if os.path.isdir(os.path.dirname(self.report)):
            with open(self.report, mode) as file:
                file.write(os.fsencode("".join(line + "\n" for line in lines)))

    def give_up(self, why: str) -> None:
        if os.getpid() == self.pid:
            self.write(["cold", why], "wb")
            os._exit(1)

    def guard_settings(self, watched: list[str]) -> None:
        """A script may set a variable, or the path, for a library that has been loaded already."""
        before, awaited, plain_import = dict(os.environ), set(self.packages), builtins.__import__
        path = list(sys.path)

        def place_of(package: str, folders: list[str]) -> str | None:
            spec = importlib.machinery.PathFinder.find_spec(package, folders)
            return os.path.realpath(spec.origin) if spec and spec.origin else None

        def guarded_import(name: str, *more: Any, **named: Any) -> Any:
            package = name.partition(".")[0]
            if package in awaited:
                awaited.remove(package)
                self.write([part for part in watched if part in (package, name)])
                if not awaited and builtins.__import__ is guarded_import:
                    builtins.__import__ = plain_import
                for variable, value in os.environ.items():
                    if before.get(variable) != value and not variable.startswith("CUDA_"):
                        self.give_up(f"the target sets {variable} before it imports {package}; "
                                     "set it with --env as well")
                if sys.path != path and place_of(package, sys.path) != place_of(package, path):
                    self.give_up(f"the target changes sys.path to find another {package}; "
                                 "give that folder in --env PYTHONPATH")
            return plain_import(name, *more, **named)

        builtins.__import__ = guarded_import

    def watch(self, part: str) -> None:
        """Reports the first use of a part, which another size may not need."""
        module, write = sys.modules[part], self.write
        kind = type(module)

        # Whatever only looks through sys.modules asks for names such as __file__, or for absent ones.
        def first_use(_: object, name: str) -> Any:
            value = kind.__getattribute__(module, name)
            if not name.startswith("__") and os.getpid() == self.pid:
                object.__setattr__(module, "__class__", kind)
                write([part])
            return value

        if issubclass(kind, types.ModuleType):
            object.__setattr__(module, "__class__", type(kind.__name__, (kind,), {"__getattribute__": first_use}))

    def learn_parts(self) -> None:
        sys.meta_path.insert(0, self)
        atexit.register(self.tell_parts)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        # What a part imports as it loads comes with it.
        if name.partition(".")[0] in self.packages and not any(
                frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") in self.asked_for
                for frame in callers()):
            self.asked_for.append(name)

    def tell_parts(self) -> None:
        # Only installed ones: the user's own may read the instance as they load.
        parts = [name for name in self.asked_for if "-packages/" in origin(sys.modules.get(name))]
        if os.getpid() == self.pid:
            self.write([name for name in parts if not any(other.startswith(name + ".") for other in parts)])


def fork_pair(howbig: Line, channel: int, supervisor: list[str], cpus: set[int]) -> Line | None:
    """Starts a supervisor, as an orphan for howbig to adopt. Its child alone gets a line to it."""
    home = os.getppid()
    news, told = os.pipe()
    if parent := os.fork():
        os.waitpid(parent, 0)
        os.close(told)
        pid = os.read(news, 20).decode()
        os.close(news)
        os.close(channel)
        howbig.send(*(["forked", pid] if pid else ["cold", "Python could not fork"]))
        return None
    try:
        if pid := str(os.fork() or ""):
            os.write(told, pid.encode())
            os._exit(0)
        os.setsid()
        for fd in (news, told, howbig.socket.detach()):
            os.close(fd)
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        if os.fork() == 0:
            os.close(channel)
            theirs.close()
            LIBC.prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0)
            return Line(ours.detach())
        os.dup2(channel, 0)
        os.dup2(theirs.fileno(), 1)
        os.sched_setaffinity(0, cpus)
        settings = (entry.partition("=") for entry in read(f"/proc/{home}/environ").split("\0"))
        os.execve(supervisor[0], supervisor[1:], {name: value for name, _, value in settings if name})
    except OSError:
        os._exit(1)


def become_target(gate: Line, imports: Imports) -> list[str]:
    """Returns the program and its arguments, once the supervisor has started its clock."""
    imports.make_own()
    gate.send(os.getpid())
    (directory, count, *words), streams = gate.receive()
    gate.socket.close()
    for stream, given in enumerate(streams):
        os.dup2(given, stream)
        os.close(given)
    sys.stdin = open(0, encoding=sys.stdin.encoding, errors=sys.stdin.errors, newline="\n", closefd=False)
    vars(sys)["__stdin__"] = sys.stdin
    imports.enter(dict(setting.split("=", 1) for setting in words[:int(count)]))
    program = words[int(count):]
    place = sys.path.index(first_path(imports.program)) if PREPENDS_PATH else None
    os.chdir(directory)
    if place is not None:
        sys.path[place] = first_path(program)
    importlib.invalidate_caches()
    return program


def serve() -> list[str]:
    """Returns only in a probe."""
    howbig = Line(os.dup(0))
    cpus = os.sched_getaffinity(os.getppid())
    os.close(0)
    os.set_inheritable(os.open(os.devnull, os.O_RDONLY), True)
    imports = Imports()
    while True:
        (verb, *words), descriptors = howbig.receive()
        try:
            if verb != "fork":
                cost = imports.load(words, verb == "load")
                howbig.send("ready", os.getpid(), *cost, peak_bytes(), *imports.weighty_parts)
                continue
            imports.check_unchanged()
        except Exception as why:
            howbig.send("cold", why)
            continue
        report, learn, *supervisor = words
        if gate := fork_pair(howbig, descriptors[0], supervisor, cpus):
            program = become_target(gate, imports)
            witness = Witness(report, imports.packages)
            witness.guard_settings(imports.weighty_parts)
            if learn:
                witness.learn_parts()
            for part in imports.weighty_parts:
                witness.watch(part)
            return program


def run(program: list[str]) -> None:
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(main).update(__builtins__=builtins, __annotations__={})
    kind = program[0]
    # An import may have kept the old list, whose kind cannot be pickled.
    sys.argv[:] = [kind, *program[2:]] if kind in ("-c", "-m") else program
    sys.argv = list(sys.argv)
    if kind == "-m":
        vars(importlib.import_module("runpy"))["_run_module_as_main"](program[1])
    elif kind == "-c":
        exec(compile(program[1], "<string>", "exec", dont_inherit=True), vars(main))
    else:
        path = os.path.join(os.getcwd(), kind)
        loader = importlib.machinery.SourceFileLoader("__main__", path)
        vars(main).update(__file__=path, __cached__=None, __loader__=loader)
        exec(compile(loader.get_data(path), path, "exec", dont_inherit=True), vars(main))


THIS_MODULE = sys.modules["__main__"]  # Its names must outlive its place there.
run(serve())
