# What the names of typed.py are in a compiled module.

from libc.math cimport atan2, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t

cdef extern from *:
    ctypedef bint Flag "uint8_t"

ctypedef long long Int
ctypedef bint Bool
ctypedef Flag[::1] Flags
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
    #include <string.h>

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


# The bytes of messages. Every platform that is built for is little-endian.
cdef extern from *:
    """
    static CYTHON_INLINE char *bytes_at(PyObject *data, int64_t at, int64_t size) {
        char *bytes;
        Py_ssize_t length;
        if (PyBytes_AsStringAndSize(data, &bytes, &length) < 0) return NULL;
        if (at >= 0 && size >= 0 && size <= length - at) return bytes + at;
        PyErr_SetNone(PyExc_IndexError);
        return NULL;
    }

    static CYTHON_INLINE int64_t word_at(PyObject *data, int64_t at) {
        uint32_t word;
        const char *bytes = bytes_at(data, at, sizeof word);
        if (!bytes) return -1;
        memcpy(&word, bytes, sizeof word);
        return word;
    }

    static CYTHON_INLINE double float64_at(PyObject *data, int64_t at) {
        double number = -1;
        const char *bytes = bytes_at(data, at, sizeof number);
        if (bytes) memcpy(&number, bytes, sizeof number);
        return number;
    }

    static CYTHON_INLINE PyObject *text_at(PyObject *data, int64_t at, int64_t size) {
        const char *bytes = bytes_at(data, at, size);
        return bytes ? PyUnicode_DecodeUTF8(bytes, size, NULL) : NULL;
    }

    static CYTHON_INLINE PyArrayObject *as_array(PyObject *object) {
        if (LOAD_NUMPY() < 0) return NULL;
        if (PyArray_Check(object)) return (PyArrayObject *)object;
        PyErr_SetString(PyExc_TypeError, "expected an array");
        return NULL;
    }

    static CYTHON_INLINE int64_t byte_count(PyObject *object) {
        PyArrayObject *array = as_array(object);
        return array ? PyArray_NBYTES(array) : -1;
    }

    static CYTHON_INLINE int64_t column_type(PyObject *object) {
        PyArrayObject *array = as_array(object);
        if (!array) return -2;
        int is_column = PyArray_NDIM(array) == 1 && PyArray_ISNOTSWAPPED(array);
        return is_column ? PyArray_TYPE(array) : -1;
    }

    static CYTHON_INLINE PyObject *rows_at(PyObject *data, int64_t at, int64_t count, PyObject *like) {
        PyArrayObject *model = as_array(like);
        char *bytes = model ? bytes_at(data, at, count * PyArray_NBYTES(model)) : NULL;
        if (!bytes) return NULL;
        npy_intp shape[] = {count, PyArray_DIM(model, PyArray_NDIM(model) - 1)};
        Py_INCREF((PyObject *)PyArray_DESCR(model));
        PyObject *rows = PyArray_NewFromDescr(&PyArray_Type, PyArray_DESCR(model),
                                              PyArray_NDIM(model), shape, NULL, bytes, 0, NULL);
        if (rows && PyArray_SetBaseObject((PyArrayObject *)rows, Py_NewRef(data)) < 0) Py_CLEAR(rows);
        return rows;
    }

    #define new_buffer(size) PyByteArray_FromStringAndSize(NULL, size)

    static CYTHON_INLINE PyObject *first_bytes(PyObject *data, int64_t size) {
        if (!PyByteArray_Check(data) || size > PyByteArray_Size(data)) return PyErr_BadArgument(), NULL;
        return PyBytes_FromStringAndSize(PyByteArray_AsString(data), size);
    }

    static CYTHON_INLINE int64_t put_bytes(PyObject *data, int64_t at, const void *raw, int64_t size) {
        int64_t end = at + ((size + 3) & ~3);
        if (!PyByteArray_Check(data) || at < 0) return PyErr_BadArgument() - 1;
        if (end > PyByteArray_Size(data) && PyByteArray_Resize(data, end + at) < 0) return -1;
        char *bytes = PyByteArray_AsString(data);
        if (size & 3) memset(bytes + end - 4, 0, 4);
        memcpy(bytes + at, raw, size);
        return end;
    }

    static CYTHON_INLINE int64_t put_word(PyObject *data, int64_t at, int64_t number) {
        return put_bytes(data, at, &number, 4);
    }

    static CYTHON_INLINE int64_t put_text(PyObject *data, int64_t at, PyObject *text) {
        Py_ssize_t size;
        PyObject *escaped = NULL;
        const char *raw = PyUnicode_AsUTF8AndSize(text, &size);
        if (!raw) {
            PyErr_Clear();
            if (!(escaped = PyUnicode_AsEncodedString(text, NULL, "backslashreplace"))) return -1;
            raw = PyBytes_AsString(escaped), size = PyBytes_Size(escaped);
        }
        if ((at = put_word(data, at, size)) >= 0) at = put_bytes(data, at, raw, size);
        Py_XDECREF(escaped);
        return at;
    }

    static CYTHON_INLINE int64_t put_items(PyObject *data, int64_t at, PyObject *object) {
        PyArrayObject *array = as_array(object);
        if (!array || !(array = PyArray_GETCONTIGUOUS(array))) return -1;
        at = put_bytes(data, at, PyArray_DATA(array), PyArray_NBYTES(array));
        Py_DECREF((PyObject *)array);
        return at;
    }
    """
    Int word_at(object data, Int at) except -1
    double float64_at(object data, Int at) except? -1
    object text_at(object data, Int at, Int size)
    object rows_at(object data, Int at, Int count, object model)
    Int byte_count(object array) except -1
    Int column_type(object array) except -2
    object new_buffer(Int size)
    object first_bytes(object data, Int size)
    Int put_word(object data, Int at, Int number) except -1
    Int put_text(object data, Int at, object text) except -1
    Int put_items(object data, Int at, object array) except -1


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


# Whole rows of any dtype. numpy's own functions take several times as long to set up.
cdef extern from *:
    """
    #define ARRAY(object) ((PyArrayObject *)(object))

    static CYTHON_INLINE int are_rows_alike(PyObject *values, PyObject *model) {
        if (LOAD_NUMPY() < 0) return -1;
        if (!PyArray_CheckExact(values) || !PyArray_CheckExact(model)) return 0;
        PyArrayObject *a = ARRAY(values), *b = ARRAY(model);
        int axes = PyArray_NDIM(a);
        return PyArray_DESCR(a) == PyArray_DESCR(b) && PyArray_IS_C_CONTIGUOUS(a) &&
               axes == PyArray_NDIM(b) &&
               (axes == 1 || (axes == 2 && PyArray_DIM(a, 1) == PyArray_DIM(b, 1)));
    }

    static int check_rows(PyObject *values, PyObject *model) {
        int alike = are_rows_alike(values, model);
        if (!alike) PyErr_SetString(PyExc_TypeError, "expected contiguous rows of one kind");
        return alike > 0 ? 0 : -1;
    }

    /* With `bytes` a constant, a row is copied with no call. 0 stands for one object. */
    #define COPY_ROWS(bytes) \\
        for (npy_intp place = 0; place < count; place++) { \\
            int64_t target = to ? to[place] : place, source = from ? from[place] : place * step; \\
            if ((uint64_t)target >= (uint64_t)targets && !count_back(&target, targets)) return -1; \\
            if ((uint64_t)source >= (uint64_t)sources && !count_back(&source, sources)) return -1; \\
            if (bytes) memmove(out + (bytes) * target, in + (bytes) * source, bytes); \\
            else copy_object((PyObject **)out + target, (PyObject **)in + source); \\
        } \\
        return 0

    static CYTHON_INLINE int count_back(int64_t *row, npy_intp size) {
        if (*row < 0 && (*row += size) >= 0) return 1;
        PyErr_Format(PyExc_IndexError, "an index is out of bounds for size %zd", (Py_ssize_t)size);
        return 0;
    }

    static CYTHON_INLINE void copy_object(PyObject **target, PyObject **source) {
        PyObject *old = *target;
        Py_XINCREF(*source);
        *target = *source;
        Py_XDECREF(old);
    }

    /* A side with no index is gone through in order, or has its only row repeated. */
    static CYTHON_INLINE int copy_rows(PyArrayObject *into, const int64_t *to,
                                       PyArrayObject *values, const int64_t *from, npy_intp count) {
        npy_intp targets = PyArray_DIM(into, 0), sources = PyArray_DIM(values, 0);
        npy_intp step = sources != 1, width = PyArray_NDIM(into) == 2 ? PyArray_DIM(into, 1) : 1;
        npy_intp size = width * PyArray_ITEMSIZE(into);
        char *out = PyArray_BYTES(into), *in = PyArray_BYTES(values);
        if (!size) return 0;
        if (PyArray_TYPE(into) == NPY_OBJECT) {
            if (width == 1) { COPY_ROWS(0); }
            PyErr_SetString(PyExc_TypeError, "expected one object in each row");
            return -1;
        }
        switch (size) {
            case 1: COPY_ROWS(1);
            case 4: COPY_ROWS(4);
            case 8: COPY_ROWS(8);
            case 12: COPY_ROWS(12);
            default: COPY_ROWS(size);
        }
    }

    static PyObject *new_rows(PyObject *values, const int64_t *from, npy_intp count) {
        if (check_rows(values, values) < 0) return NULL;
        PyArrayObject *model = ARRAY(values);
        npy_intp shape[] = {count, PyArray_DIM(model, PyArray_NDIM(model) - 1)};
        Py_INCREF((PyObject *)PyArray_DESCR(model));
        PyObject *rows = PyArray_NewFromDescr(&PyArray_Type, PyArray_DESCR(model),
                                              PyArray_NDIM(model), shape, NULL, NULL, 0, NULL);
        if (rows && copy_rows(ARRAY(rows), NULL, model, from, count) < 0) Py_CLEAR(rows);
        return rows;
    }

    static CYTHON_INLINE PyObject *take_rows_at(PyObject *values, PyObject *index) {
        Py_ssize_t count = count_items(index, NPY_INT64, "int64");
        return count < 0 ? NULL : new_rows(values, PyArray_DATA(ARRAY(index)), count);
    }

    static CYTHON_INLINE int put_rows_at(PyObject *into, PyObject *index, PyObject *values) {
        Py_ssize_t count = count_items(index, NPY_INT64, "int64");
        if (count < 0 || check_rows(into, into) < 0 || check_rows(values, into) < 0) return -1;
        return copy_rows(ARRAY(into), PyArray_DATA(ARRAY(index)), ARRAY(values), NULL, count);
    }
    """
    int are_rows_alike(object values, object model) except -1
    object new_rows(object values, const int64_t *index, Py_ssize_t count)
    object take_rows_at(object values, object index)
    int put_rows_at(object into, object index, object values) except -1


cdef inline Bool is_like(object values, object model) except -1:
    return are_rows_alike(values, model)


cdef inline object take_rows(object values, object index):
    return take_rows_at(values, index)


cdef inline object put_rows(object into, object index, object values):
    put_rows_at(into, index, values)


cdef inline object repeat_row(object row, Int size):
    return new_rows(row, NULL, size)


cdef extern from *:
    """
    /* A named tuple is laid out as a plain one, and owns a reference to its class. */
    static CYTHON_INLINE PyObject *named_tuple(PyObject *kind, PyObject *a, PyObject *b,
                                               PyObject *c, PyObject *d) {
        PyObject *items = PyTuple_Pack(4, a, b, c, d);
        if (items) Py_SET_TYPE(items, (PyTypeObject *)Py_NewRef(kind));
        return items;
    }
    """
    object named_tuple(object kind, object a, object b, object c, object d)
