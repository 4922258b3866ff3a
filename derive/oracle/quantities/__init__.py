"""The built-in quantities, one family a module."""

from derive.oracle.errors import unknown
from derive.oracle.quantities import categorical, continuous, groups, losses, outcomes, sequences
from derive.oracle.quantity import Quantity

QUANTITIES = {
    quantity.name: quantity
    for family in (sequences, groups, losses, categorical, continuous, outcomes)
    for quantity in family.QUANTITIES
}


def named(name: str) -> Quantity:
    if not isinstance(name, str) or name not in QUANTITIES:
        raise unknown("quantity", name, QUANTITIES)
    return QUANTITIES[name]
