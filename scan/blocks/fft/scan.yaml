behaviour:
  forms: [dft, dft_2d, dft_real]
  needs: rotation
  values: [4, 1, 8, 2, 3]
  sizes: [4, 2, 8, 3, 6, 1, 5, 11, 16]
  patience: 24
  choices:
    sign: ["-1", "1"]
    scale: ["1", "1.0 / size", "1 / sqrt(size)"]
  factor: scale
  optional: [half, y]
calls:
  - {names: [fftw_execute, fftwf_execute, fft_execute], form: dft_described, wrapper: offload_execute}
  - {names: [fftw_execute_dft, fftwf_execute_dft, fftw_execute_dft_r2c, fftwf_execute_dft_r2c, fftw_execute_dft_c2r, fftwf_execute_dft_c2r], form: dft_described, wrapper: offload_execute_on}
  - {names: [kiss_fft, kiss_fftnd], form: dft_described, wrapper: offload_kiss, is_often_copied: true}
  - {names: [kiss_fftr], form: dft_described, wrapper: offload_kiss_real, is_often_copied: true}
  - {names: [kiss_fftri], form: dft_described, wrapper: offload_kiss_to_real, is_often_copied: true}
  - {names: [fft_run], form: dft_described, wrapper: offload_liquid_run}
  - {names: [four1, dfour1], form: dft_described, wrapper: offload_four1, differs_in_cpp: its array is taken to start at 1}
  - {names: [fourn], form: dft_described, wrapper: offload_fourn, differs_in_cpp: its arrays are taken to start at 1}
  - {names: [gsl_fft_complex_radix2_forward, gsl_fft_complex_radix2_dif_forward, gsl_fft_complex_float_radix2_forward], form: dft_described, wrapper: offload_gsl_radix2_forward}
  - {names: [gsl_fft_complex_radix2_backward, gsl_fft_complex_radix2_dif_backward, gsl_fft_complex_float_radix2_backward], form: dft_described, wrapper: offload_gsl_radix2_backward}
  - {names: [gsl_fft_complex_radix2_inverse, gsl_fft_complex_radix2_dif_inverse, gsl_fft_complex_float_radix2_inverse], form: dft_described, wrapper: offload_gsl_radix2_inverse}
  - {names: [gsl_fft_complex_forward, gsl_fft_complex_float_forward], form: dft_described, wrapper: offload_gsl_forward}
  - {names: [gsl_fft_complex_backward, gsl_fft_complex_float_backward], form: dft_described, wrapper: offload_gsl_backward}
  - {names: [gsl_fft_complex_inverse, gsl_fft_complex_float_inverse], form: dft_described, wrapper: offload_gsl_inverse}
  - {names: [arm_cfft_f32, arm_cfft_f64, riscv_cfft_f32], form: dft_described, wrapper: offload_cmsis_cfft, is_often_copied: true}
  - names: [realft, rlft3, gsl_fft_real_transform, gsl_fft_real_radix2_transform, gsl_fft_halfcomplex_*inverse, gsl_fft_halfcomplex_*backward]
    differs: it packs the spectrum in a layout of its own
plans:
  - {names: [fftw_plan_dft_1d, fftwf_plan_dft_1d], wrapper: offload_fftw_1d}
  - {names: [fftw_plan_dft_2d, fftwf_plan_dft_2d], wrapper: offload_fftw_2d}
  - {names: [fftw_plan_dft_3d, fftwf_plan_dft_3d], wrapper: offload_fftw_3d}
  - {names: [fftw_plan_dft, fftwf_plan_dft], wrapper: offload_fftw_any}
  - {names: [fftw_plan_dft_r2c_1d, fftwf_plan_dft_r2c_1d], wrapper: offload_fftw_from_real_1d}
  - {names: [fftw_plan_dft_r2c_2d, fftwf_plan_dft_r2c_2d], wrapper: offload_fftw_from_real_2d}
  - {names: [fftw_plan_dft_c2r_1d, fftwf_plan_dft_c2r_1d], wrapper: offload_fftw_to_real_1d}
  - {names: [fftw_plan_dft_c2r_2d, fftwf_plan_dft_c2r_2d], wrapper: offload_fftw_to_real_2d}
  - {names: [fft_create_plan], wrapper: offload_liquid_plan}
  - {names: [kiss_fft_alloc, kiss_fftr_alloc], wrapper: offload_kiss_alloc, is_often_copied: true}
  - {names: [kiss_fftnd_alloc], wrapper: offload_kiss_alloc_nd, is_often_copied: true}
  - names: [fftw_plan_r2r*, fftwf_plan_r2r*, fft_create_plan_r2r_1d]
    wrapper: offload_other_plan
    differs: for a transform from reals to reals, such as a cosine transform
  - names: [fftw_plan_dft_*, fftwf_plan_dft_*, fftw_plan_many_*, fftwf_plan_many_*, fftw_plan_guru*, fftwf_plan_guru*]
    wrapper: offload_other_plan
    differs: for a layout that the adapter does not know
  - {names: [fftw_destroy_plan, fftwf_destroy_plan, fft_destroy_plan], wrapper: offload_destroy_plan}
