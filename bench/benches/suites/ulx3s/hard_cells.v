// The ECP5's block RAM and multiplier, as Yosys uses them. Yosys itself has no models of them.
//
// Neither has a register beyond the RAM's own. The RAM garbles what the chip leaves undefined:
// a bit that one port reads or writes while the other writes it.

/* verilator lint_off MULTIDRIVEN */
module DP16KD #(
  parameter DATA_WIDTH_A = 18, DATA_WIDTH_B = 18,
  parameter WRITEMODE_A = "NORMAL", WRITEMODE_B = "NORMAL",
  parameter RESETMODE = "SYNC", ASYNC_RESET_RELEASE = "SYNC", GSR = "AUTO",
  parameter REGMODE_A = "NOREG", REGMODE_B = "NOREG", CLKAMUX = "CLKA", CLKBMUX = "CLKB",
  parameter CSDECODE_A = "0b000", CSDECODE_B = "0b000",
  parameter [319:0] INITVAL_00=0, INITVAL_01=0, INITVAL_02=0, INITVAL_03=0, INITVAL_04=0,
    INITVAL_05=0, INITVAL_06=0, INITVAL_07=0, INITVAL_08=0, INITVAL_09=0, INITVAL_0A=0,
    INITVAL_0B=0, INITVAL_0C=0, INITVAL_0D=0, INITVAL_0E=0, INITVAL_0F=0, INITVAL_10=0,
    INITVAL_11=0, INITVAL_12=0, INITVAL_13=0, INITVAL_14=0, INITVAL_15=0, INITVAL_16=0,
    INITVAL_17=0, INITVAL_18=0, INITVAL_19=0, INITVAL_1A=0, INITVAL_1B=0, INITVAL_1C=0,
    INITVAL_1D=0, INITVAL_1E=0, INITVAL_1F=0, INITVAL_20=0, INITVAL_21=0, INITVAL_22=0,
    INITVAL_23=0, INITVAL_24=0, INITVAL_25=0, INITVAL_26=0, INITVAL_27=0, INITVAL_28=0,
    INITVAL_29=0, INITVAL_2A=0, INITVAL_2B=0, INITVAL_2C=0, INITVAL_2D=0, INITVAL_2E=0,
    INITVAL_2F=0, INITVAL_30=0, INITVAL_31=0, INITVAL_32=0, INITVAL_33=0, INITVAL_34=0,
    INITVAL_35=0, INITVAL_36=0, INITVAL_37=0, INITVAL_38=0, INITVAL_39=0, INITVAL_3A=0,
    INITVAL_3B=0, INITVAL_3C=0, INITVAL_3D=0, INITVAL_3E=0, INITVAL_3F=0
) (
  input CLKA, CEA, OCEA, WEA, RSTA, CSA2, CSA1, CSA0,
  input ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2, ADA1, ADA0,
  input DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6, DIA5, DIA4,
    DIA3, DIA2, DIA1, DIA0,
  output DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6, DOA5, DOA4,
    DOA3, DOA2, DOA1, DOA0,
  input CLKB, CEB, OCEB, WEB, RSTB, CSB2, CSB1, CSB0,
  input ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2, ADB1, ADB0,
  input DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6, DIB5, DIB4,
    DIB3, DIB2, DIB1, DIB0,
  output DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5, DOB4,
    DOB3, DOB2, DOB1, DOB0
);

  wire [13:0] address_a = {ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3,
    ADA2, ADA1, ADA0};
  wire [17:0] in_a = {DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7,
    DIA6, DIA5, DIA4, DIA3, DIA2, DIA1, DIA0};
  wire [13:0] address_b = {ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3,
    ADB2, ADB1, ADB0};
  wire [17:0] in_b = {DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7,
    DIB6, DIB5, DIB4, DIB3, DIB2, DIB1, DIB0};
  reg  [35:0] out_a = 0, out_b = 0;
  // At 36 bits port A writes and port B reads, each with the pins of both.
  assign {DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5,
    DOB4, DOB3, DOB2, DOB1, DOB0, DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9,
    DOA8, DOA7, DOA6, DOA5, DOA4, DOA3, DOA2, DOA1, DOA0} = DATA_WIDTH_B == 36 ? out_b :
    {out_b[17:0], out_a[17:0]};

  localparam [64*320-1:0] CONTENTS = {INITVAL_3F, INITVAL_3E, INITVAL_3D, INITVAL_3C, INITVAL_3B,
    INITVAL_3A, INITVAL_39, INITVAL_38, INITVAL_37, INITVAL_36, INITVAL_35, INITVAL_34, INITVAL_33,
    INITVAL_32, INITVAL_31, INITVAL_30, INITVAL_2F, INITVAL_2E, INITVAL_2D, INITVAL_2C, INITVAL_2B,
    INITVAL_2A, INITVAL_29, INITVAL_28, INITVAL_27, INITVAL_26, INITVAL_25, INITVAL_24, INITVAL_23,
    INITVAL_22, INITVAL_21, INITVAL_20, INITVAL_1F, INITVAL_1E, INITVAL_1D, INITVAL_1C, INITVAL_1B,
    INITVAL_1A, INITVAL_19, INITVAL_18, INITVAL_17, INITVAL_16, INITVAL_15, INITVAL_14, INITVAL_13,
    INITVAL_12, INITVAL_11, INITVAL_10, INITVAL_0F, INITVAL_0E, INITVAL_0D, INITVAL_0C, INITVAL_0B,
    INITVAL_0A, INITVAL_09, INITVAL_08, INITVAL_07, INITVAL_06, INITVAL_05, INITVAL_04, INITVAL_03,
    INITVAL_02, INITVAL_01, INITVAL_00};

  reg bits [0:18431];

  initial begin
    if (REGMODE_A != "NOREG" || REGMODE_B != "NOREG" || CLKAMUX != "CLKA" || CLKBMUX != "CLKB")
      $fatal(1, "this mode of DP16KD has no model");
    for (int n = 0; n < 18432; n++) bits[n] = CONTENTS[n / 18 * 20 + n % 18];
  end

  // Where a word begins. Widths below nine leave out every ninth bit.
  function automatic int start(int width, logic [13:0] address);
    int plain = address & ~((width < 9 ? width : width / 9 * 8) - 1);
    return plain / 8 * 9 + plain % 8;
  endfunction

  // From 18 bits on, the low bits of the address enable the bytes.
  function automatic logic writes(int width, logic [13:0] address, int place);
    int n = place - start(width, address);
    return n >= 0 && n < width && (width < 18 || address[n / 9]);
  endfunction

  function automatic logic [35:0] word(int width, logic [13:0] address, logic other_writes,
                                       int other_width, logic [13:0] other_address);
    word = 0;
    for (int n = 0; n < width; n++) begin
      int place = start(width, address) + n;
      word[n] = bits[place] ^ (other_writes && writes(other_width, other_address, place));
    end
  endfunction

  wire        write_a = CEA && WEA, write_b = CEB && WEB;
  wire [35:0] data_a  = {in_b, in_a};

  // Both ports have one clock here.
  always @(posedge CLKA or posedge CLKB) begin
    automatic logic [35:0] old_a = word(DATA_WIDTH_A, address_a, write_b, DATA_WIDTH_B, address_b);
    automatic logic [35:0] old_b = word(DATA_WIDTH_B, address_b, write_a, DATA_WIDTH_A, address_a);
    for (int n = 0; n < DATA_WIDTH_A; n++) begin
      automatic int place = start(DATA_WIDTH_A, address_a) + n;
      if (write_a && !RSTA && writes(DATA_WIDTH_A, address_a, place)) bits[place] = data_a[n];
    end
    for (int n = 0; n < DATA_WIDTH_B; n++) begin
      automatic int place = start(DATA_WIDTH_B, address_b) + n;
      if (write_b && !RSTB && writes(DATA_WIDTH_B, address_b, place))
        bits[place] = in_b[n] ^ (write_a && writes(DATA_WIDTH_A, address_a, place));
    end
    if (CEA && (!WEA || WRITEMODE_A != "NORMAL"))
      out_a <= WEA && WRITEMODE_A == "WRITETHROUGH" ? word(DATA_WIDTH_A, address_a, 0, 1, 0) : old_a;
    if (CEB && (!WEB || WRITEMODE_B != "NORMAL"))
      out_b <= WEB && WRITEMODE_B == "WRITETHROUGH" ? word(DATA_WIDTH_B, address_b, 0, 1, 0) : old_b;
    if ((RSTA || RSTB) && RESETMODE != "SYNC") $fatal(1, "an asynchronous reset has no model");
    if (RSTA) out_a <= 0;
    if (RSTB) out_b <= 0;
  end

endmodule

module MULT18X18D (
  input SIGNEDA, SIGNEDB, SOURCEA, SOURCEB,
  input A17, A16, A15, A14, A13, A12, A11, A10, A9, A8, A7, A6, A5, A4, A3, A2, A1, A0,
  input B17, B16, B15, B14, B13, B12, B11, B10, B9, B8, B7, B6, B5, B4, B3, B2, B1, B0,
  input C17, C16, C15, C14, C13, C12, C11, C10, C9, C8, C7, C6, C5, C4, C3, C2, C1, C0,
  output P35, P34, P33, P32, P31, P30, P29, P28, P27, P26, P25, P24, P23, P22, P21, P20, P19, P18,
    P17, P16, P15, P14, P13, P12, P11, P10, P9, P8, P7, P6, P5, P4, P3, P2, P1, P0
);

  wire [35:0] a = {{18{SIGNEDA && A17}}, A17, A16, A15, A14, A13, A12, A11, A10, A9, A8, A7, A6, A5,
    A4, A3, A2, A1, A0};
  wire [35:0] b = {{18{SIGNEDB && B17}}, B17, B16, B15, B14, B13, B12, B11, B10, B9, B8, B7, B6, B5,
    B4, B3, B2, B1, B0};
  assign {P35, P34, P33, P32, P31, P30, P29, P28, P27, P26, P25, P24, P23, P22, P21, P20, P19, P18,
    P17, P16, P15, P14, P13, P12, P11, P10, P9, P8, P7, P6, P5, P4, P3, P2, P1, P0} = a * b;

endmodule
