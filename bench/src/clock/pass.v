// Copies HEIGHT words from one memory to the next, with one gate between a RAM and a register.

module pass #(
  parameter WIDTH     = 32,
  parameter HEIGHT    = 512,
  parameter ADDR_BITS = $clog2(HEIGHT)
) (
  input  wire                 clk,
  input  wire                 rst,
  input  wire                 start,
  output reg                  done,  // with the last write
  input  wire [WIDTH-1:0]     key,

  output reg                  read,
  output reg  [ADDR_BITS-1:0] read_address,
  input  wire [WIDTH-1:0]     read_data,

  output reg                  write,
  output reg  [ADDR_BITS-1:0] write_address,
  output reg  [WIDTH-1:0]     write_data
);

  reg                 waiting_q;
  reg [ADDR_BITS-1:0] address_q;

  always @(posedge clk) begin
    read          <= start || (read && read_address != HEIGHT - 1);
    waiting_q     <= read;
    write         <= waiting_q;
    done          <= waiting_q && !read;
    read_address  <= read ? read_address + 1'b1 : 0;
    address_q     <= read_address;
    write_address <= address_q;
    write_data    <= read_data ^ key;
    if (rst) {read, waiting_q, write, done} <= 4'd0;
  end

endmodule
