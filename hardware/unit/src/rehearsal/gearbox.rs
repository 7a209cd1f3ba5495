//! `olympus_unpack` and `olympus_pack`: rows against bus words.

use olympus_ip_library::figures::dma::pack;
use olympus_ir::Bytes;
use olympus_ir::plan::UnitDesign;

use super::channel::Channel;
use crate::flow::Mover;

pub struct Gearbox {
    word_bytes: u64,
    /// A unit is cut into pieces: a job into rows, or an element into bus words.
    piece_bytes: u64,
    unit_bytes: u64,
    pieces_in_row: u64,
    /// Whether there is a shifter, with a register behind it.
    shifts: bool,
    /// From a row's handshake to its first piece at the splicer.
    to_splicer: u64,
    /// Of the current unit.
    bytes_done: u64,
    /// Of the current bus word: still unused, or already filled.
    residue: u64,
    holds_piece: bool,
    pieces_done: u64,
    next_row_from: u64,
}

impl Gearbox {
    pub fn new(mover: &Mover<'_>, design: &UnitDesign) -> Self {
        let word_bytes = u64::from(mover.master.data_bytes());
        let (Bytes(piece_bytes), Bytes(unit_bytes)) = mover.cut();
        Self {
            word_bytes,
            piece_bytes,
            unit_bytes,
            pieces_in_row: mover.pieces().into(),
            shifts: !(piece_bytes | unit_bytes).is_multiple_of(word_bytes),
            to_splicer: (pack::TO_SPLICER + mover.lateness(design)).get(),
            bytes_done: 0,
            residue: 0,
            holds_piece: false,
            pieces_done: 0,
            next_row_from: 0,
        }
    }

    fn next_piece(&self) -> u64 {
        self.piece_bytes.min(self.unit_bytes - self.bytes_done)
    }

    fn pass_piece(&mut self) -> u64 {
        let bytes = self.next_piece();
        self.bytes_done = (self.bytes_done + bytes) % self.unit_bytes;
        bytes
    }

    /// Cuts the next piece, if its bytes have come.
    fn slice(&mut self, channel: &mut Channel, now: u64) -> bool {
        if self.next_piece() > self.residue {
            if !channel.has_word(now) {
                return false;
            }
            channel.pop_word(now);
            self.residue += self.word_bytes;
        }
        self.residue -= self.pass_piece();
        true
    }

    /// One cycle of loading. Says whether a row went into the set.
    pub fn unpack(&mut self, channel: &mut Channel, now: u64, has_set: bool) -> bool {
        let ends_row = self.pieces_done + 1 == self.pieces_in_row;
        let is_wanted = has_set || !ends_row;
        let moves =
            is_wanted && if self.shifts { self.holds_piece } else { self.slice(channel, now) };
        if self.shifts && (moves || !self.holds_piece) {
            self.holds_piece = self.slice(channel, now);
        }
        self.pieces_done = (self.pieces_done + u64::from(moves)) % self.pieces_in_row;
        moves && ends_row
    }

    /// One cycle of storing. Says whether a row left the set.
    pub fn pack(
        &mut self,
        channel: &mut Channel,
        now: u64,
        has_set: bool,
        has_ended: bool,
    ) -> bool {
        if has_ended && std::mem::take(&mut self.residue) > 0 {
            channel.push_word(now.max(self.next_row_from + self.to_splicer) + pack::FLUSH.get());
        }
        let moves =
            has_set && now >= self.next_row_from && channel.has_room(channel.words_after(now));
        for piece in (0..self.pieces_in_row).filter(|_| moves) {
            self.residue += self.pass_piece();
            if self.residue >= self.word_bytes {
                self.residue -= self.word_bytes;
                channel.push_word(now + self.to_splicer + piece + u64::from(self.shifts));
            }
            self.next_row_from = now + self.pieces_in_row;
        }
        moves
    }
}
