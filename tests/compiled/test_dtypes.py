"""On Windows numpy 1.26 makes whole numbers int32 unless told otherwise, and views refuse those."""

import ast

from tests.harness.game import ROOT

# Where the dtype comes among each one's arguments.
_PLACE_OF_DTYPE = {"np.arange": 3, "np.array": 1, "np.full": 2}
_NOT_WHOLE = {"np.inf", "-np.inf", "np.nan", "True", "False"}


def leaves_it_to_numpy(call):
    name, arguments = ast.unparse(call.func), [*map(ast.unparse, call.args)]
    dtypes = [ast.unparse(each.value) for each in call.keywords if each.arg == "dtype"]
    if "int" in arguments + dtypes:
        return name.startswith("np.") or name.endswith(".astype")
    is_named = dtypes or len(arguments) > _PLACE_OF_DTYPE.get(name, -1)
    return not is_named and _NOT_WHOLE.isdisjoint(arguments)


def test_the_engine_names_the_dtype_of_each_array_that_may_hold_whole_numbers():
    faults = [
        f"{file.relative_to(ROOT)}:{node.lineno}: {ast.unparse(node)}"
        for file in sorted(ROOT.glob("pings_py/**/*.py"))
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and leaves_it_to_numpy(node)
    ]
    assert not faults, "\n".join(faults)
