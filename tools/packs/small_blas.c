/* Takes the place of numpy's OpenBLAS, of 20 to 30 MB, in a game that uses no LAPACK.
 * These are the CBLAS functions behind `@`, dot and their like, as plain loops. */
#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define CBLAS(letter, name) scipy_cblas_##letter##name##64_

enum { ROW_MAJOR = 101, AS_IT_IS = 111, CONJUGATED = 113, UPPER = 121 };
typedef int64_t Int;

/* How to read a matrix. numpy never gives a vector that runs backwards. */
typedef struct {
    Int down, across;
    bool is_conjugated;
} Form;

static Form form_of(int order, int transpose, Int leading) {
    bool by_rows = (order == ROW_MAJOR) == (transpose == AS_IT_IS);
    return (Form){by_rows ? leading : 1, by_rows ? 1 : leading, transpose == CONJUGATED};
}

#define VECTOR(step) ((Form){step, step, false})
#define AT(matrix, form, i, j) ((matrix) + (i) * (form).down + (j) * (form).across)

/* Real factors come by value, and complex ones by address. */
#define BY_VALUE(factor) (factor)
#define BY_ADDRESS(factor) (*(factor))

#define FOR_EVERY_TYPE(letter, T, Factor, value) \
    static T letter##read(const T *element, Form form) { \
        return form.is_conjugated ? (T)__builtin_conj(*element) : *element; \
    } \
    static T letter##sum(Int count, const T *row, Form in_a, const T *column, Form in_b) { \
        T sum = 0; \
        for (Int i = 0; i < count; i++) { \
            T left = letter##read(AT(row, in_a, 0, i), in_a); \
            sum += left * letter##read(AT(column, in_b, i, 0), in_b); \
        } \
        return sum; \
    } \
    /* Where beta is 0, what the result held before may be anything. */ \
    static void letter##store(T *result, T alpha, T sum, T beta) { \
        T product = alpha == 1 ? sum : alpha * sum; \
        *result = beta == 0 ? product : product + beta * *result; \
    } \
    EXPORT void CBLAS(letter, axpy)(Int count, Factor alpha, const T *x, Int x_step, T *y, \
                                    Int y_step) { \
        for (Int i = 0; i < count; i++) y[i * y_step] += value(alpha) * x[i * x_step]; \
    } \
    EXPORT void CBLAS(letter, gemv)(int order, int transpose, Int m, Int n, Factor alpha, \
                                    const T *a, Int a_leading, const T *x, Int x_step, \
                                    Factor beta, T *y, Int y_step) { \
        Form in_a = form_of(order, transpose, a_leading); \
        Int rows = transpose == AS_IT_IS ? m : n, columns = transpose == AS_IT_IS ? n : m; \
        for (Int i = 0; i < rows; i++) { \
            T sum = letter##sum(columns, AT(a, in_a, i, 0), in_a, x, VECTOR(x_step)); \
            letter##store(y + i * y_step, value(alpha), sum, value(beta)); \
        } \
    } \
    EXPORT void CBLAS(letter, gemm)(int order, int a_transpose, int b_transpose, Int m, Int n, \
                                    Int k, Factor alpha, const T *a, Int a_leading, const T *b, \
                                    Int b_leading, Factor beta, T *c, Int c_leading) { \
        Form in_a = form_of(order, a_transpose, a_leading); \
        Form in_b = form_of(order, b_transpose, b_leading); \
        Form in_c = form_of(order, AS_IT_IS, c_leading); \
        for (Int i = 0; i < m; i++) { \
            for (Int j = 0; j < n; j++) { \
                T sum = letter##sum(k, AT(a, in_a, i, 0), in_a, AT(b, in_b, 0, j), in_b); \
                letter##store(AT(c, in_c, i, j), value(alpha), sum, value(beta)); \
            } \
        } \
    } \
    EXPORT void CBLAS(letter, syrk)(int order, int half, int transpose, Int n, Int k, \
                                    Factor alpha, const T *a, Int a_leading, Factor beta, T *c, \
                                    Int c_leading) { \
        Form in_a = form_of(order, transpose, a_leading), in_b = VECTOR(in_a.across); \
        Form in_c = form_of(order, AS_IT_IS, c_leading); \
        for (Int i = 0; i < n; i++) { \
            for (Int j = half == UPPER ? i : 0; j < (half == UPPER ? n : i + 1); j++) { \
                T sum = letter##sum(k, AT(a, in_a, i, 0), in_a, AT(a, in_a, j, 0), in_b); \
                letter##store(AT(c, in_c, i, j), value(alpha), sum, value(beta)); \
            } \
        } \
    }

#define REAL(letter, T) \
    FOR_EVERY_TYPE(letter, T, T, BY_VALUE) \
    EXPORT T CBLAS(letter, dot)(Int count, const T *x, Int x_step, const T *y, Int y_step) { \
        double sum = 0; \
        for (Int i = 0; i < count; i++) sum += (double)x[i * x_step] * y[i * y_step]; \
        return (T)sum; \
    }

#define COMPLEX(letter, T) \
    FOR_EVERY_TYPE(letter, T, const T *, BY_ADDRESS) \
    EXPORT void CBLAS(letter, dotu_sub)(Int count, const T *x, Int x_step, const T *y, Int y_step, \
                                        T *result) { \
        *result = letter##sum(count, x, VECTOR(x_step), y, VECTOR(y_step)); \
    } \
    EXPORT void CBLAS(letter, dotc_sub)(Int count, const T *x, Int x_step, const T *y, Int y_step, \
                                        T *result) { \
        *result = letter##sum(count, x, (Form){x_step, x_step, true}, y, VECTOR(y_step)); \
    }

REAL(s, float)
REAL(d, double)
COMPLEX(c, float _Complex)
COMPLEX(z, double _Complex)
