"""Cython's command line, made to reckon as Python does: in doubles and in 64-bit integers.

Left alone, it would multiply two float32 items in single precision and add two int32 items in 32
bits, and a variable that starts as `0` would be a `long`, which has 32 bits on Windows. It would
also hand a view to Python code as None.
"""

from typing import Any

from Cython.Compiler import Errors, ExprNodes, Main, Nodes, Options, PyrexTypes, TypeInference

_ERRORS: Any = Errors
_NODES: Any = ExprNodes
_STATEMENTS: Any = Nodes
_INFERENCE: Any = TypeInference
_infer = _INFERENCE.aggressive_spanning_type
_result_type = _NODES.NumBinopNode.compute_c_result_type
_analyse = _NODES.NumBinopNode.analyse_c_operation
_to_python = _NODES.CoerceToPyTypeNode.generate_result_code
_LOST_VIEW = (
    "a view can't be handed to Python code. Is the callee @native, "
    "and has the variable of a @native object its annotation?"
)


def _widened(kind: Any) -> Any:
    if kind is None or not kind.is_numeric or kind.is_unicode_char or kind.is_complex:
        return kind
    if kind.is_float:
        return PyrexTypes.c_double_type
    if kind.resolve() is PyrexTypes.c_bint_type:
        return PyrexTypes.c_bint_type
    is_uint64 = not kind.signed and kind.rank >= PyrexTypes.c_long_type.rank
    return kind if is_uint64 else PyrexTypes.c_longlong_type


def _wide_result_type(operation: Any, left: Any, right: Any) -> Any:
    return _widened(_result_type(operation, _widened(left), _widened(right)))


def _analyse_widely(operation: Any, scope: Any) -> None:
    """C takes the width of an operation from its operands, and not from where the result goes."""
    left = operation.operand1
    wide = operation.compute_c_result_type(left.type, operation.operand2.type)
    if wide and wide.is_numeric and left.type is not wide:
        operation.operand1 = _NODES.TypecastNode(
            left.pos, operand=left, type=wide, constant_result=left.constant_result
        )
    _analyse(operation, scope)


def _to_python_unless_a_view(conversion: Any, code: Any) -> None:
    if conversion.arg.type.is_memoryviewslice:
        _ERRORS.error(conversion.pos, _LOST_VIEW)
    _to_python(conversion, code)


def main() -> None:
    _INFERENCE.aggressive_spanning_type = lambda *given: _widened(_infer(*given))
    _NODES.NumBinopNode.compute_c_result_type = _wide_result_type
    _NODES.NumBinopNode.analyse_c_operation = _analyse_widely
    _NODES.CoerceToPyTypeNode.generate_result_code = _to_python_unless_a_view
    # Each call of a native method would first ask whether a subclass has overridden it.
    _STATEMENTS.OverrideCheckNode.generate_execution_code = lambda *_: None
    # A view is copied in each call, and by default has room for eight dimensions.
    Options.buffer_max_dims = 2
    command_line: Any = Main.main
    command_line(1)


if __name__ == "__main__":
    main()
