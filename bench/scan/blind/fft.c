#include <math.h>

void version_1(const double *xr, const double *xi, double *yr, double *yi, int n)
{
    for (int k = 0; k < n; k++) {
        yr[k] = yi[k] = 0;
        for (int t = 0; t < n; t++) {
            double angle = -6.283185307179586 * k * t / n, c = cos(angle), s = sin(angle);
            yr[k] += xr[t] * c - xi[t] * s;
            yi[k] += xr[t] * s + xi[t] * c;
        }
    }
}
