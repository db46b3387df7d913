"""On the web, and on Windows before numpy 2, whole numbers are int32 unless told otherwise.

Views refuse those, shifts overflow them, and a reply made of them has other bytes.
"""

import ast

import pytest

from tests.harness.game import ROOT

# Where the dtype comes among each one's arguments.
_PLACE_OF_DTYPE = {"np.arange": 3, "np.array": 1, "np.full": 2}
_NOT_WHOLE = {"np.inf", "-np.inf", "np.nan", "True", "False"}
# These take no dtype, and give arrays of the machine's word. reduceat also demands one.
_WORD_SIZED = {
    *("nonzero", "flatnonzero", "argwhere", "argsort", "lexsort", "argpartition", "searchsorted"),
    *("bincount", "digitize", "unravel_index", "reduceat"),
}
_WORD_SIZED_BY_DEFAULT = {"cumsum", "cumprod"}
_WORD_SIZED_BY_AXIS = {"argmin", "argmax", "count_nonzero"}
_ANY_WIDTH = {"as_int64s", "int", "len", "max", "take", "astype", "tolist"}


def leaves_it_to_numpy(call):
    name, arguments = ast.unparse(call.func), [*map(ast.unparse, call.args)]
    dtypes = [ast.unparse(each.value) for each in call.keywords if each.arg == "dtype"]
    if "int" in arguments + dtypes:
        return name.startswith("np.") or name.endswith(".astype")
    is_named = dtypes or len(arguments) > _PLACE_OF_DTYPE.get(name, -1)
    return not is_named and _NOT_WHOLE.isdisjoint(arguments)


def name_of(call):
    return ast.unparse(call.func).rpartition(".")[2]


def is_word_sized(call):
    name, keywords = name_of(call), {each.arg for each in call.keywords}
    return (
        name in _WORD_SIZED
        or (name in _WORD_SIZED_BY_DEFAULT and "dtype" not in keywords)
        or (name in _WORD_SIZED_BY_AXIS and "axis" in keywords)
        or (name == "where" and len(call.args) == 1)
        or not keywords.isdisjoint({"return_index", "return_inverse", "return_counts"})
    )


def is_used_up(node, parents):
    """Whether the value is widened at once, or only serves as an index."""
    match parents[node]:
        case ast.Subscript(value=value) as item:
            return value is not node or is_used_up(item, parents)
        case ast.Attribute(attr=name):
            return name in _ANY_WIDTH
        case ast.comprehension() as loop:
            return ast.unparse(parents[loop]).startswith("[as_int64s(")
        case ast.Call() as call:
            return name_of(call) in _ANY_WIDTH
    return False


def calls_in(source):
    tree = ast.parse(source)
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    return [(node, parents) for node in parents if isinstance(node, ast.Call)]


def keeps_a_word_sized_array(call, parents):
    return is_word_sized(call) and not is_used_up(call, parents)


def faults(is_one):
    return "\n".join(
        f"{file.relative_to(ROOT)}:{call.lineno}: {ast.unparse(call)}"
        for file in sorted(ROOT.glob("pings_py/**/*.py"))
        if not file.is_relative_to(ROOT / "pings_py/lab")  # It asks for numpy 2, on desktops.
        for call, parents in calls_in(file.read_bytes())
        if is_one(call, parents)
    )


def test_the_engine_names_the_dtype_of_each_array_that_may_hold_whole_numbers():
    assert not faults(lambda call, _: leaves_it_to_numpy(call))


def test_the_engine_widens_each_array_that_numpy_makes_of_the_machines_word():
    assert not faults(keeps_a_word_sized_array)


@pytest.mark.parametrize(
    ("source", "is_fault"),
    [
        ("keys = mask.nonzero()[0] << 32", True),
        ("_, counts = np.unique(ids, return_counts=True)", True),
        ("rows = as_int64s(mask.nonzero()[0])", False),
        ("ids = ids[ids.argsort()]", False),
    ],
)
def test_that_check_tells_the_two_apart(source, is_fault):
    assert any(keeps_a_word_sized_array(*found) for found in calls_in(source)) == is_fault
