"""What the type checker needs to know about our SymPy classes."""

from typing import TYPE_CHECKING, Any


class Dynamic:
    """A SymPy class may construct to any expression, and each knows the types of its own `args`."""

    __slots__ = ()

    if TYPE_CHECKING:

        def __new__(cls, *args: Any, **options: Any) -> Any: ...

        @property
        def args(self) -> tuple[Any, ...]: ...
