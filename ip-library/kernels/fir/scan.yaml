sizes:
  length: {of: [n], least: 1, most: 4096}
  taps: {of: [m], least: 1, most: 1024}
forms:
  - {name: fir_real_full, reals_only: true}
  - {name: fir_step, delay_line: line}
behaviour:
  forms: [fir_full, fir_valid, fir_causal, fir_carried]
  needs: products
  values: [16, 5]
  sizes: [4, 3, 9, 2, 8, 17, 1, 6]
  patience: 2
  optional: [after, latest, line]
calls:
  - {names: [arm_conv_f32, riscv_conv_f32, dsps_conv_f32, ippsConv_32f], form: fir_real_full, arguments: [x, n, h, m, y]}
  - names: [arm_fir_f32, riscv_fir_f32, dsps_fir_f32, ippsFIR_32f*, ippsFIRSR_32f*, firfilt_*_execute*]
    differs: the taps and the delay line are inside the library's own structure
  - names: [vDSP_conv, vDSP_zconv, ippsConvolve_32f, vslsConvExec1D, DSPF_sp_fir_gen, DSPF_sp_fir_cplx, "arma::conv"]
