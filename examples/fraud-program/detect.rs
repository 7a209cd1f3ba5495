//! Passes the transactions whose card has just taken four unlikely steps under a Markov model.
//!
//! A transaction has its card in bits 7:0, and its kind in bits 11:8.

#[derive(Clone, Copy, Default)]
struct Card {
    /// Of its last transactions, the newest first.
    kinds: [u8; 4],
    /// How many of those it has made.
    known: u8,
}

/// `model[a][b]` is the probability that kind b follows kind a, in 65,536ths.
pub fn detect(transactions: &[u64], model: &[[u16; 16]; 16], limit: u16) -> Vec<u64> {
    let mut cards = [Card::default(); 256];
    let mut suspects = Vec::new();
    for &transaction in transactions {
        let card = &mut cards[transaction as usize % 256];
        let [a, b, c, d] = card.kinds;
        let kind = (transaction >> 8) as u8 % 16;
        let misses: u32 = [kind, a, b, c, d]
            .windows(2)
            .map(|step| !model[step[1] as usize % 16][step[0] as usize % 16] as u32)
            .sum();
        if card.known == 4 && misses / 4 > limit as u32 {
            suspects.push(transaction);
        }
        *card = Card { kinds: [kind, a, b, c], known: (card.known + 1).min(4) };
    }
    suspects
}
