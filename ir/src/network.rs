//! The network of an FPGA that is reached through datagrams, and what its top module shows there.

/// The UDP port of the bridge, which is the first that a Role can listen on.
pub const BRIDGE_PORT: u16 = 2718;
/// 10 Gb/s is this many bytes in each cycle of the shell.
pub const BYTES_PER_CYCLE: u64 = 8;
/// What a datagram takes on the wire beside its data: preamble, Ethernet, IP, UDP, checksum, gap.
pub const FRAMING_BYTES: u64 = 8 + 14 + 20 + 8 + 4 + 12;
/// The shell splits a longer datagram, and drops the fragments that it receives.
pub const LONGEST_DATAGRAM: usize = 1416;

/// In window 0, read-only: the datagrams that the bridge found malformed.
pub const MALFORMED: u32 = 0x800;
/// In window 0, read-only: the rank that the resource manager gave this node.
pub const RANK: u32 = 0x804;

/// The outputs of `olympus_secrets`, and the Role's nets of the same names.
pub const SECRET_PINS: [(&str, u32); 3] =
    [("root_key", 256), ("entropy_valid", 1), ("entropy", 32)];
