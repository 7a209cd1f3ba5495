name: pair_rtl
interface:
  - {id: clk, dir: input, size: 1}
  - {id: go, dir: input, size: 1}
  - {id: x_CE0, dir: output, size: 1}
  - {id: x_A0, dir: output, size: 9}
  - {id: x_D0, dir: output, size: 32}
  - {id: x_WE0, dir: output, size: 1}
  - {id: x_CE1, dir: output, size: 1}
  - {id: x_A1, dir: output, size: 9}
  - {id: x_Q1, dir: input, size: 32}
  - {id: y_CE0, dir: output, size: 1}
  - {id: y_A0, dir: output, size: 9}
  - {id: y_D0, dir: output, size: 32}
  - {id: y_WE0, dir: output, size: 1}
  - {id: y_CE1, dir: output, size: 1}
  - {id: y_A1, dir: output, size: 9}
  - {id: y_Q1, dir: input, size: 32}
