"""What the table needs to know of a declaration."""

from dicecam.rules import HABITS, Declaration


def is_order(declaration: Declaration) -> bool:
    return declaration.rules == "turn-order"


def is_declared(declaration: Declaration) -> bool:
    return bool(declaration.to_json().keys() - {"rules", "kind", "who", *HABITS}) or declaration.kind not in (
        None,
        declaration.rules,
    )
