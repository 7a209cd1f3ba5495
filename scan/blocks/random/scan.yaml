generators:
  - {names: [rand, rand_r], form: uniform, count: RAND_MAX + 1.0}
  - {names: [random, lrand48, nrand48, genrand_int31], form: uniform, count: "2147483648.0"}
  - {names: [genrand_int32], form: uniform, count: "4294967296.0"}
  - {names: [drand48, erand48, ran0, ran1, ran2, ran3, ran4, gsl_rng_uniform, gsl_rng_uniform_pos, genrand_real1, genrand_real2, genrand_real3, genrand_res53, dsfmt_genrand_close_open, dsfmt_genrand_open_open], form: uniform}
  - {names: [gasdev, gsl_ran_ugaussian], form: normal}
