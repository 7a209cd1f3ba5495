//! The encoding, whose other end is `driver/backends/simulator.cpp`.
//!
//! Numbers are little-endian and 64 bits wide. A request is six of them (operation, kernel, unit,
//! master, place, amount) and then, for a write or a copy, `amount` bytes. A reply is two (outcome, length)
//! and then `length` bytes.

use std::io::{self, Read, Write};

use super::{Port, Reply, Request, UnitId};

/// Sent as the amount of `Open`, so that a program built by another release is refused.
const VERSION: u64 = 1;

impl Request {
    /// Reads the next request. A connection that has ended gives an error.
    pub fn read(stream: &mut impl Read) -> io::Result<Self> {
        let mut header = [0; 48];
        stream.read_exact(&mut header)?;
        let (words, _) = header.as_chunks();
        let [operation, kernel, unit, master, place, amount] =
            std::array::from_fn(|at| u64::from_le_bytes(words[at]));
        let unit = UnitId { kernel: kernel as usize, unit: unit as usize };
        let port = Port { unit, master: master as usize };
        Ok(match operation {
            0 if amount == VERSION => Self::Open,
            1 => Self::Allocate { port, bytes: amount },
            2 => Self::Free { port, address: place },
            3 => Self::Write { port, address: place, data: read_payload(stream, amount)? },
            4 => Self::Read { port, address: place, bytes: amount },
            5 => Self::WriteRegister { unit, offset: place as u32, value: amount as u32 },
            6 => Self::ReadRegister { unit, offset: place as u32 },
            7 => Self::Wait { unit },
            8 => Self::Send { node: place as usize, data: read_payload(stream, amount)? },
            9 => Self::Receive { until_us: place },
            10 => Self::Clock,
            11 if amount == 16 => {
                let payload = read_payload(stream, amount)?;
                let [source, bytes] =
                    [0, 1].map(|at| u64::from_le_bytes(payload.as_chunks().0[at]));
                Self::Copy { port, address: place, source, bytes }
            }
            _ => {
                let message = "this program's driver comes from another release of Olympus; \
                               build the system and the program again";
                return Err(io::Error::new(io::ErrorKind::InvalidData, message));
            }
        })
    }
}

fn read_payload(stream: &mut impl Read, bytes: u64) -> io::Result<Vec<u8>> {
    let mut data = Vec::new();
    stream.take(bytes).read_to_end(&mut data)?;
    if data.len() as u64 == bytes { Ok(data) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

impl Reply {
    pub fn write(self, stream: &mut impl Write) -> io::Result<()> {
        let (outcome, payload) = match self {
            Self::Done => (0, Vec::new()),
            Self::Units(units) => {
                (0, encode(units.iter().flat_map(|id| [id.kernel as u64, id.unit as u64])))
            }
            Self::Address(number) | Self::Microseconds(number) => (0, encode([number])),
            Self::Datagram { node, data } => (0, [encode([node as u64]), data].concat()),
            Self::Word(word) => (0, encode([word.into()])),
            Self::Data(data) => (0, data),
            Self::Stalled(message) => (1, message.into_bytes()),
            Self::Failed(message) => (2, message.into_bytes()),
        };
        stream.write_all(&encode([outcome, payload.len() as u64]))?;
        stream.write_all(&payload)
    }
}

fn encode(numbers: impl IntoIterator<Item = u64>) -> Vec<u8> {
    numbers.into_iter().flat_map(u64::to_le_bytes).collect()
}
