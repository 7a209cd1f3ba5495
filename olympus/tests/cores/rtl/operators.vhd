-- Puts two bytes through the operators of VHDL, and gives a byte for each.

library ieee;
use ieee.std_logic_1164.all;

package bytes is
  constant RESULTS : positive := 21;
  subtype byte is std_logic_vector(7 downto 0);
  type byte_array is array (natural range <>) of byte;
end;

library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;
use work.bytes.all;

-- Writes at each edge, and reads what it has just written.
entity scratch is
  generic (DEPTH : positive);
  port (clk : in std_logic; input : in byte; address : in natural range 0 to DEPTH - 1; output : out byte);
end;

architecture rtl of scratch is
  subtype rows is byte_array(0 to DEPTH - 1);
  shared variable ram : rows;
begin
  process (clk)
  begin
    if rising_edge(clk) then
      ram(address) := input;
      output <= ram(address);
    end if;
  end process;
end;

library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;
use work.bytes.all;

-- In the manner of Xilinx's HLS tools.
entity idioms is
  generic (CASE0 : byte := x"03"; DEPTH : integer := 5);
  port (sel : in byte; chosen, level, mirrored : out byte);
end;

library ieee;
use ieee.std_logic_arith.conv_std_logic_vector;
use ieee.std_logic_unsigned."-";

architecture rtl of idioms is
  constant ap_const_lv32_9 : std_logic_vector(31 downto 0) := x"00000009";
begin
  process (sel)
    variable vhi_cpy : byte;
  begin
    case sel is
      when CASE0 =>
        chosen <= x"44";
      when others =>
        chosen <= sel;
    end case;
    level <= x"00";
    if (sel = conv_std_logic_vector(DEPTH, 8) - conv_std_logic_vector(7, 8)) then
      level <= x"01";
    end if;
    vhi_cpy := std_logic_vector(32-1-unsigned(ap_const_lv32_9(8-1 downto 0)));
    mirrored <= vhi_cpy;
  end process;
end;

library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;
use work.bytes.all;

entity Operators is
  port (
    ap_clk, ap_rst, ap_start : in std_logic;
    ap_done, ap_ready : out std_logic;
    X : in std_logic_vector(15 downto 0);
    Y : out std_logic_vector(8 * RESULTS - 1 downto 0));
end;

architecture rtl of Operators is
  constant PRIMES : byte_array(0 to 7) := (x"02", x"03", x"05", x"07", x"0b", x"0d", x"11", x"13");
  type grid is array (0 to 1) of byte_array(0 to 3);
  signal a, b, divisor : signed(7 downto 0);
  signal wide : std_logic_vector(39 downto 0);
  signal count : natural range 0 to 7;
  signal r : byte_array(0 to RESULTS - 1);
  signal reg : std_logic_vector(11 downto 0) := x"2a5";
begin
  a <= signed(X(7 downto 0));
  b <= signed(X(15 downto 8));
  divisor <= b or x"01";
  count <= to_integer(unsigned(b(2 downto 0)));

  r(0) <= byte(shift_right(a, count));
  r(1) <= byte(a / divisor);
  r(2) <= byte(a mod divisor);
  r(3) <= byte(a rem divisor);
  r(4) <= byte(abs a);
  r(5) <= byte(rotate_left(unsigned(a), count));
  r(6) <= byte(rotate_right(unsigned(a), 3));
  r(7) <= byte(resize(shift_right(a * b, 8), 8));
  r(8) <= byte(minimum(a, b));
  r(9) <= PRIMES(count);
  wide <= x"8123456789" when a /= 0 else (others => '0');
  r(10) <= wide(count mod 4 * 8 + 11 downto count mod 4 * 8 + 4);
  with count select r(11) <= byte(a) when 0, byte(-b) when 1 | 5, x"33" when others;
  r(12) <= "0000" & (a ?< b) & (unsigned(a) ?< unsigned(b)) & (xor a) & (nor b(1 downto 0));
  r(13) <= reg(11 downto 4);
  u_scratch : entity work.scratch generic map (8) port map (ap_clk, byte(a), count, r(14));
  u_idioms : entity work.idioms port map (byte(a), r(18), r(19), r(20));

  process (all)
    variable bits : byte;
    variable cells : grid;
  begin
    bits := byte(a);
    bits(count) := '1';
    r(15) <= bits;
    cells := (others => (others => x"07"));
    cells(count / 4)(count mod 4) := byte(a);
    r(16) <= cells(1)(2);
    r(17) <= cells(to_integer(unsigned(a(0 downto 0))))(to_integer(unsigned(a(2 downto 1))));
  end process;

  process (ap_clk, ap_rst)
  begin
    if ap_rst then
      ap_done <= '0';
    elsif rising_edge(ap_clk) then
      ap_done <= ap_start and not ap_done;
    end if;
  end process;

  -- It keeps the value that it has at power-up.
  process (ap_clk)
  begin
    if rising_edge(ap_clk) and a = b and a /= b then
      reg(11 downto 4) <= x"00";
    end if;
  end process;
  ap_ready <= ap_done;

  lanes : for lane in r'range generate
    Y(8 * lane + 7 downto 8 * lane) <= r(lane);
  end generate;
end;
