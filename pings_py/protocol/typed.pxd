# What the names of typed.py are in a compiled module.

from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t

ctypedef int64_t Int
ctypedef bint Bool
ctypedef uint8_t[::1] Flags
ctypedef int32_t[::1] Int32s
ctypedef int64_t[::1] Int64s
ctypedef float[::1] Float32s
ctypedef double[::1] Float64s

# Cython's own way to make a view takes longer than most loops over it. These have its checks of
# bounds, but no owner.
cdef extern from *:
    """
    #define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
    #include <numpy/arrayobject.h>

    #define LOAD_NUMPY() (PyArray_API ? 0 : _import_array())
    #define BORROW(view, array, count) ((view).data = PyArray_BYTES((PyArrayObject *)(array)), \
                                        (view).shape[0] = (count))

    static CYTHON_INLINE Py_ssize_t count_items(PyObject *object, int type, const char *name) {
        PyArrayObject *array = (PyArrayObject *)object;
        Py_ssize_t count = 1;
        if (LOAD_NUMPY() < 0) return -1;
        if (!PyArray_Check(object) || !PyArray_IS_C_CONTIGUOUS(array) ||
            (PyArray_TYPE(array) != type && !PyArray_EquivTypenums(PyArray_TYPE(array), type))) {
            PyErr_Format(PyExc_TypeError, "expected a contiguous array of %s", name);
            return -1;
        }
        for (int axis = 0; axis < PyArray_NDIM(array); axis++) count *= PyArray_DIM(array, axis);
        return count;
    }

    static CYTHON_INLINE PyObject *new_array(npy_intp size, npy_intp width, int type) {
        npy_intp shape[] = {size, width};
        return LOAD_NUMPY() < 0 ? NULL : PyArray_SimpleNew(width ? 2 : 1, shape, type);
    }
    """
    enum:
        NPY_BOOL, NPY_INT32, NPY_INT64, NPY_FLOAT32, NPY_FLOAT64
    Py_ssize_t count_items(object array, int type, const char *name) except -1
    object new_array(Py_ssize_t size, Py_ssize_t width, int type)
    void borrow_flags "BORROW"(Flags view, object array, Py_ssize_t count)
    void borrow_int32s "BORROW"(Int32s view, object array, Py_ssize_t count)
    void borrow_int64s "BORROW"(Int64s view, object array, Py_ssize_t count)
    void borrow_float32s "BORROW"(Float32s view, object array, Py_ssize_t count)
    void borrow_float64s "BORROW"(Float64s view, object array, Py_ssize_t count)


cdef inline Int floor(double number) noexcept:
    return <Int>number - (number < <Int>number)


cdef inline Flags flags(object array):
    cdef Flags view = None
    borrow_flags(view, array, count_items(array, NPY_BOOL, "bool"))
    return view


cdef inline Int32s int32s(object array):
    cdef Int32s view = None
    borrow_int32s(view, array, count_items(array, NPY_INT32, "int32"))
    return view


cdef inline Int64s int64s(object array):
    cdef Int64s view = None
    borrow_int64s(view, array, count_items(array, NPY_INT64, "int64"))
    return view


cdef inline Float32s float32s(object array):
    cdef Float32s view = None
    borrow_float32s(view, array, count_items(array, NPY_FLOAT32, "float32"))
    return view


cdef inline Float64s float64s(object array):
    cdef Float64s view = None
    borrow_float64s(view, array, count_items(array, NPY_FLOAT64, "float64"))
    return view


cdef inline object new_flags(Int size):
    return new_array(size, 0, NPY_BOOL)


cdef inline object new_int32s(Int size):
    return new_array(size, 0, NPY_INT32)


cdef inline object new_int64s(Int size):
    return new_array(size, 0, NPY_INT64)


cdef inline object new_points(Int size):
    return new_array(size, 3, NPY_FLOAT32)


cdef inline object new_float64s(Int size):
    return new_array(size, 0, NPY_FLOAT64)
