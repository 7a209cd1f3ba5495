/* What `olympus scan` replaces a loop by that fills arrays with random numbers. `parts` counts the
 * numbers of one iteration, and `seed` is drawn from the program's own generator. */

typedef double real;

/* Between `low` and `low + width`. */
void uniform(real y[rows][columns][parts], long rows, long columns, long parts, double low, double width,
             double seed) {}

/* Around `low`, with the standard deviation `width`. */
void normal(real y[rows][columns][parts], long rows, long columns, long parts, double low, double width,
            double seed) {}
