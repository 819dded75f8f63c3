"""Finds the one line that matters in Spark's errors."""

from contextlib import suppress

from py4j.protocol import Py4JJavaError


def root_cause(error: Exception) -> str:
    """The first line of the error's innermost cause."""
    if isinstance(error, Py4JJavaError):
        with suppress(Exception):  # the JVM may be gone
            cause = error.java_exception
            while cause.getCause():
                cause = cause.getCause()
            return str(cause.toString()).splitlines()[0]
    return (str(error).strip() or type(error).__name__).splitlines()[0]
