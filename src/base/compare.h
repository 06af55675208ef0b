// Comparisons for qsort().
#ifndef BASE_COMPARE_H
#define BASE_COMPARE_H

// Also orders structs whose first member is a double.
static inline int compare_doubles(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

#endif
