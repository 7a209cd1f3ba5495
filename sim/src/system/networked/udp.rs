//! The shell's side of a Role's UDP streams, with the rules that the Role must keep on them.

use std::collections::VecDeque;

use olympus_ir::network::{BRIDGE_PORT, LONGEST_DATAGRAM};
use verilator_sys::{Error, Instance, Model, Port};

use super::network::{Address, Datagram};
use crate::system::axi::{Receiver, Sender, Violation};
use crate::system::noise::Noise;

/// The shell drops what arrives beyond these.
const QUEUE_BYTES: usize = 18_000;
const QUEUE_DATAGRAMS: usize = 98;

#[derive(Debug)]
pub struct UdpPort {
    listening: Port,
    rx_meta: Sender<1>,
    rx: Sender<3>,
    tx_meta: Receiver<3>,
    tx: Receiver<3>,
    queue: VecDeque<Datagram>,
    /// Of the first in the queue: whether its meta word has been taken, and how many of its bytes.
    announced: bool,
    delivered: usize,
    /// What the Role is sending, and the length that it announced.
    leaving: Option<(Datagram, usize)>,
}

impl UdpPort {
    pub fn new(model: &Model, noise: &mut Noise) -> Result<Self, Error> {
        let fields = ["DATA", "KEEP", "LAST"];
        Ok(Self {
            listening: model.port("listening")?,
            rx_meta: Sender::new(model, "rx_meta_T".into(), ["DATA"], noise)?,
            rx: Sender::new(model, "rx_T".into(), fields, noise)?,
            tx_meta: Receiver::new(model, "tx_meta_T".into(), fields, noise)?,
            tx: Receiver::new(model, "tx_T".into(), fields, noise)?,
            queue: VecDeque::new(),
            announced: false,
            delivered: 0,
            leaving: None,
        })
    }

    /// Queues `datagram`, unless the shell would drop it. One that `is_probe` always finds room.
    pub fn arrive(&mut self, top: &Instance, datagram: Datagram, is_probe: bool) {
        let bit = datagram.to.port.wrapping_sub(BRIDGE_PORT);
        let is_open = bit < 32 && top.get(self.listening) >> bit & 1 == 1;
        let size = datagram.bytes.len();
        let queued: usize = self.queue.iter().map(|waiting| waiting.bytes.len()).sum();
        let has_room = queued + size <= QUEUE_BYTES && self.queue.len() < QUEUE_DATAGRAMS;
        if is_open && (1..=LONGEST_DATAGRAM).contains(&size) && (has_room || is_probe) {
            self.queue.push_back(datagram);
        }
    }

    #[inline]
    pub fn drive(&mut self, top: &mut Instance, line_has_room: bool) {
        if self.rx_meta.drive(top, !self.queue.is_empty() && !self.announced) {
            let Datagram { from, to, bytes } = &self.queue[0];
            let word = |at: &Address| u64::from(at.port) << 8 | u64::from(at.rank);
            let meta = (bytes.len() as u64) << 48 | word(from) << 24 | word(to);
            top.set(self.rx_meta.payload()[0], meta);
        }
        if self.rx.drive(top, self.announced) {
            let (rest, [data, keep, last]) =
                (&self.queue[0].bytes[self.delivered..], *self.rx.payload());
            let mut word = [0xa5; 8];
            let count = rest.len().min(8);
            word[..count].copy_from_slice(&rest[..count]);
            top.set(data, u64::from_le_bytes(word));
            top.set(keep, (1 << count) - 1);
            top.set(last, (rest.len() <= 8).into());
        }
        self.tx_meta.drive(top, self.leaving.is_none() && line_has_room);
        self.tx.drive(top, self.leaving.is_some());
    }

    /// Gives a datagram in the cycle of its last word.
    #[inline]
    pub fn sample(&mut self, top: &Instance, rank: u8) -> Result<Option<Datagram>, Violation> {
        self.announced |= self.rx_meta.sample(top);
        if self.rx.sample(top) {
            self.delivered += 8;
            if self.delivered >= self.queue[0].bytes.len() {
                self.queue.pop_front();
                (self.announced, self.delivered) = (false, 0);
            }
        }
        if self.tx_meta.sample(top)? {
            let [meta, keep, last] = self.tx_meta.payload().map(|port| top.get(port));
            require(keep == 0xff && last == 1, "a meta word that is not one whole transfer")?;
            let to = Address { rank: meta as u8, port: (meta >> 8) as u16 };
            let from = Address { rank, port: (meta >> 32) as u16 };
            self.leaving = Some((Datagram { from, to, bytes: Vec::new() }, (meta >> 48) as usize));
        }
        let moved = self.tx.sample(top)?;
        let Some((datagram, length)) = self.leaving.as_mut().filter(|_| moved) else {
            return Ok(None);
        };
        let [data, keep, last] = self.tx.payload().map(|port| top.get(port));
        require(*length <= LONGEST_DATAGRAM, "a datagram that the shell would split")?;
        let count = (*length - datagram.bytes.len()).min(8);
        datagram.bytes.extend(&data.to_le_bytes()[..count]);
        let is_whole = datagram.bytes.len() == *length;
        let agrees = keep == (1 << count) - 1 && (last == 1) == is_whole;
        require(agrees, "data whose TKEEP or TLAST differs from the length in its meta word")?;
        Ok(self.leaving.take_if(|_| is_whole).map(|(datagram, _)| datagram))
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Violation> {
    if holds { Ok(()) } else { Err(Violation::Datagram(otherwise)) }
}
