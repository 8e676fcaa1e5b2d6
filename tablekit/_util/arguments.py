"""Checks of the arguments that users give."""

from numbers import Integral


def whole(name: str, value: object, least: int | None = None, most: int | None = None) -> int:
    """`value` as an int within its bounds. 1e6 and NumPy's integers count as whole."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    number = int(value)
    if (least is not None and number < least) or (most is not None and number > most):
        allowed = f"{least} or more" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} must be {least if least == most else allowed}, not {number}")
    return number
