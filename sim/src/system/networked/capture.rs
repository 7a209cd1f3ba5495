//! A pcap file of every datagram, as its sender put it on the line.

use std::error::Error;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use etherparse::PacketBuilder;
use pcap_file::pcap::{PcapHeader, PcapPacket, PcapTsResolution, PcapWriter};
use pcap_file::{DataLink, Endianness};

use super::network::Datagram;

const TIME_TO_LIVE: u8 = 64;

#[derive(Debug)]
pub struct Capture(PcapWriter<File>);

impl Capture {
    pub fn create(path: &Path) -> Result<Self, Box<dyn Error>> {
        let header = PcapHeader {
            datalink: DataLink::RAW,
            ts_resolution: PcapTsResolution::NanoSecond,
            endianness: Endianness::Little,
            ..PcapHeader::default()
        };
        Ok(Self(PcapWriter::with_header(File::create(path)?, header)?))
    }

    /// Rank n has the address 10.0.0.n.
    pub fn record(&mut self, datagram: &Datagram, time: Duration) -> Result<(), Box<dyn Error>> {
        let Datagram { from, to, bytes } = datagram;
        let ip = PacketBuilder::ipv4([10, 0, 0, from.rank], [10, 0, 0, to.rank], TIME_TO_LIVE);
        let mut packet = Vec::new();
        ip.udp(from.port, to.port).write(&mut packet, bytes)?;
        self.0.write_packet(&PcapPacket::new(time, packet.len() as u32, packet)?)?;
        Ok(())
    }
}
