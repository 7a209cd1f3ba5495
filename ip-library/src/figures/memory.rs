//! What stands at the ports of a RAM.

use olympus_ir::{Bits, Resources, index_bits};

pub mod sharing_monitor {
    use super::*;

    pub fn cost(height: u64, ports: u64) -> Resources {
        let bits = u64::from(index_bits(height));
        Resources::logic(bits + 6, bits + 9) + Resources::logic(2 * bits + 4, bits + 2) * ports
    }
}

pub mod read_stages {
    use super::*;

    pub fn cost(width: Bits, stages: u32) -> Resources {
        Resources::logic(0, (width * stages).into())
    }
}

pub mod write_first {
    use super::*;

    pub fn cost(width: Bits, writers: u64) -> Resources {
        let width = u64::from(width);
        Resources::logic(writers * (width / 2 + 6), width + 1)
    }
}
