"""Owns one of the library's objects, and keeps a caller from using it unsafely."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable
from typing import Any, NoReturn

from ._errors import BAD_INPUT, Error, failure, warn
from ._library import library


def _free_unless_forked(free: Callable[[int], object], address: int, process: int) -> None:
    if os.getpid() == process:
        free(address)


class Owned:
    """An address that is freed once: when closed or collected."""

    def __init__(self, kind: str, address: int, free: Callable[[int], object]) -> None:
        self._kind, self._address, self._process = kind, address, os.getpid()
        self._finalizer = weakref.finalize(self, _free_unless_forked, free, address, self._process)
        # A daemon thread may still be using it at exit.
        setattr(self._finalizer, "atexit", False)  # noqa: B010

    @property
    def address(self) -> int:
        if not self._finalizer.alive:
            raise ValueError(f"the {self._kind} is closed")
        # A fork copies the object, but not the threads that work for it.
        if os.getpid() != self._process:
            raise RuntimeError(f"the {self._kind} is another process's; make one in this process")
        return self._address

    @property
    def closed(self) -> bool:
        return not self._finalizer.alive

    def release(self) -> int:
        """Hands the address to the caller, who must free it."""
        address = self.address
        self._finalizer.detach()
        return address

    def close(self) -> None:
        self._finalizer()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {self._kind} cannot be pickled; save a .rubble checkpoint instead")


class Handle(Owned):
    """A rubble_sim. Calls release the interpreter's lock, so threads take turns by this one."""

    def __init__(self, address: int) -> None:
        super().__init__("simulation", address, library.rubble_destroy)
        self.lock = threading.RLock()

    def close(self) -> None:
        with self.lock:
            super().close()

    def ask(self, function: Callable[..., Any], *arguments: object) -> Any:  # noqa: ANN401
        """Calls a function that cannot fail."""
        with self.lock:
            return function(self.address, *arguments)

    def failure(self, status: int) -> Error:
        return failure(status, self.ask(library.rubble_error))

    def call(self, function: Callable[..., int], *arguments: object) -> None:
        """Calls a function that returns a status, and passes on any warnings."""
        with self.lock:
            status = function(self.address, *arguments)
            error = self.failure(status) if status else None
            while (warning := library.rubble_next_warning(self.address)) is not None:
                warn(warning)
        if error:
            raise error

    def text(self, function: Callable[..., bytes | None], *arguments: object) -> str:
        """Calls a function that returns text, or NULL on failure."""
        with self.lock:
            text = function(self.address, *arguments)
            if text is None:
                raise self.failure(BAD_INPUT)
        return os.fsdecode(text)
