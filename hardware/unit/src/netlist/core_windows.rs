//! Leads the requests of a core's masters to the arrays that their addresses name, and to no others.

use olympus_ir::memory::{ArrayPort, MemoryArray, PortSignal};
use olympus_ir::system::{Array, Breach, BusProtocol, CoreSpec, Mapping, Role, Space};
use olympus_netlist::{Expr, Instance, Parameter};

use super::core::{Memories, Wiring, any_of};
use super::state::stall_name;
use crate::memories::is_dma_port;

pub(super) struct User {
    /// Its place in `Core::buses`.
    pub bus: usize,
    pub port: String,
    pub request: Expr,
    pub address: Expr,
    /// What it drives of a port's write enable, data and mask.
    pub writes: Vec<(PortSignal, Expr)>,
    /// The wires by which it hears from the windows, each with what those have said so far.
    pub granted: Option<(Expr, Vec<Expr>)>,
    pub blocked: Option<(Expr, Vec<Expr>)>,
    pub word: Option<(Expr, Vec<Expr>)>,
    /// For each array on its bus, whether its address is in that one's window.
    pub is_near: Vec<Expr>,
}

impl User {
    pub fn new(bus: usize, port: &str, request: Expr, address: Expr) -> Self {
        let (port, writes, is_near) = (port.to_owned(), Vec::new(), Vec::new());
        let [granted, blocked, word] = [None, None, None];
        Self { bus, port, request, address, writes, granted, blocked, word, is_near }
    }

    fn drives(&self, signal: PortSignal) -> Option<Expr> {
        self.writes.iter().find(|(own, _)| *own == signal).map(|(_, value)| value.clone())
    }
}

/// A user, and whether it asks for an address within the array at hand.
type Caller<'a> = (&'a mut User, Expr);

impl Wiring {
    pub fn open_windows(&mut self, array: &Array, memories: &Memories, users: &mut [User]) {
        let Some(Mapping { base, space: Space::Pointer { buses, window_bits, .. }, .. }) =
            &array.mapping
        else {
            return;
        };
        self.module.section(format!("{}, at address {base:#x}", array.name));
        let own = users.iter_mut().filter(|user| buses.contains(&user.bus));
        let mut callers: Vec<Caller> = Vec::new();
        for user in own {
            let name = format!("u_{}_bus{}_{}", array.name, user.bus, user.port);
            let bounds = Instance::new("olympus_bounds", name)
                .parameter("ADDR_BITS", user.address.width())
                .parameter_as("BASE", Parameter::Bits(Expr::literal(64, *base)))
                .parameter("BYTES", array.bytes())
                .parameter("WINDOW_BITS", *window_bits);
            let asks = self.check_bounds(bounds, array, user);
            callers.push((user, asks));
        }
        let memory = memories[array.name.as_str()];
        for port in memory.ports.iter().filter(|port| !is_dma_port(port)) {
            let own = callers.extract_if(.., |(user, _)| user.port == port.name).collect();
            self.join_window(array, memory, port, own);
        }
    }

    /// Returns whether `user` asks for an address within `array`.
    fn check_bounds(&mut self, bounds: Instance, array: &Array, user: &mut User) -> Expr {
        let mut bounds = bounds.connect("address", &user.address);
        let [is_near, is_within] =
            ["is_near", "is_within"].map(|name| self.expose(&mut bounds, name, 1));
        self.module.instantiate(bounds);
        let strays = user.request.clone() & is_near.clone() & !is_within.clone();
        self.report(&array.name, Breach::AccessBeyond, strays);
        user.is_near.push(is_near);
        let asks = user.request.clone() & is_within;
        if array.role == Role::Const && !user.writes.is_empty() {
            let enable = user.drives(PortSignal::WriteEnable);
            let writes = enable.into_iter().fold(asks.clone(), |asks, enable| asks & enable);
            self.report(&array.name, Breach::ConstantWritten, writes);
        }
        asks
    }

    /// Reports the addresses of `user` that are in no array's window.
    pub fn report_lost(&mut self, kernel: &CoreSpec, user: &User) {
        let (bus, windows) = (&kernel.core.buses[user.bus], kernel.arrays_on(user.bus));
        let Some(first) = windows.filter_map(|array| array.window()).map(|own| own.start).min()
        else {
            return;
        };
        let mut is_lost = user.request.clone() & !any_of(user.is_near.clone(), 1);
        if matches!(bus.protocol, BusProtocol::Bambu { .. }) && first != 0 {
            // Below the windows lie the core's own memories.
            let first = Expr::literal(user.address.width(), first);
            is_lost = is_lost & !user.address.clone().less_than(first);
        }
        self.report(&bus.name, Breach::NoArray, is_lost);
    }

    fn join_window(
        &mut self,
        array: &Array,
        memory: &MemoryArray,
        port: &ArrayPort,
        mut callers: Vec<Caller>,
    ) {
        let (sides, count) = (self.sides(memory, port), callers.len() as u32);
        let (enable, row) = (&sides[&PortSignal::Enable], &sides[&PortSignal::Address]);
        let row_of = |(user, _): &Caller| match memory.height {
            1 => Expr::zeros(1),
            _ => user.address.slice((memory.width / 8).ilog2(), row.width()),
        };
        let name = format!("{}_{}", array.name, port.name);
        let mut window = Instance::new("olympus_window", format!("u_{name}"))
            .parameter("USERS", count)
            .parameter("ROW_BITS", row.width())
            .connect("clk", &self.clock)
            .connect("request", &Expr::concat(callers.iter().map(|(_, asks)| asks.clone())))
            .connect("rows", &Expr::concat(callers.iter().map(row_of)))
            .connect("enable", enable)
            .connect("row", row);
        let answers =
            ["granted", "blocked", "served"].map(|name| self.expose(&mut window, name, count));
        self.module.instantiate(window);
        self.module.leave_unused(Expr::concat(answers.clone()));
        let [granted, mut blocked, served] = answers;
        if let Some(stalled) = self.nets.get(&stall_name(memory, port)) {
            let waiting = blocked | (granted.clone() & stalled.clone().repeated(count));
            blocked = self.module.define(format!("{name}_waiting"), waiting);
        }
        for (&signal, side) in &sides {
            let offers = (callers.iter().zip(0..))
                .filter_map(|((user, _), at)| Some((granted.bit(at), user.drives(signal)?)));
            if let Some((_, value)) =
                offers.reduce(|(_, rest), (is, own)| (is.clone(), is.select(own, rest)))
            {
                self.module.assign(side, value);
            }
        }
        if let (Some(mask), used @ 1..) = (sides.get(&PortSignal::WriteMask), tail_bytes(array)) {
            let writes = sides.get(&PortSignal::WriteEnable).into_iter().cloned();
            let writes = writes.fold(enable.clone(), |enable, writes| enable & writes);
            let spills = mask.slice(used, mask.width() - used).any();
            self.report(&array.name, Breach::AccessBeyond, writes & is_last(array, row) & spills);
        }
        let word = sides.get(&PortSignal::ReadData);
        let word = word.map(|word| self.without_padding(array, &name, row, word));
        for ((user, _), at) in callers.iter_mut().zip(0..) {
            let word = word.clone().map(|word| served.bit(at).repeated(word.width()) & word);
            let said = [
                (&mut user.granted, Some(granted.bit(at))),
                (&mut user.blocked, Some(blocked.bit(at))),
                (&mut user.word, word),
            ];
            for (heard, term) in said {
                heard.iter_mut().for_each(|(_, terms)| terms.extend(term.clone()));
            }
        }
    }

    /// The `word` that follows `row` by a cycle, with zeros beyond the array. The memory has other
    /// data there, such as the start of the next job.
    pub fn without_padding(&mut self, array: &Array, name: &str, row: &Expr, word: &Expr) -> Expr {
        let used @ 1.. = 8 * tail_bytes(array) else { return word.clone() };
        let was_last = self.module.register(format!("{name}_at_end_q"), 1, None);
        self.module.update(&self.clock, None, &was_last, is_last(array, row));
        let spare = word.width() - used;
        let padding = was_last.select(Expr::zeros(spare), word.slice(used, spare));
        self.module.define(format!("{name}_word"), Expr::concat([word.slice(0, used), padding]))
    }
}

/// What a mapped array uses of its last word, or zero if that is all of it.
fn tail_bytes(array: &Array) -> u32 {
    let word_bytes = array.mapping.as_ref().map_or(1, |mapping| mapping.word_bits / 8);
    (array.bytes() % u64::from(word_bytes)) as u32
}

fn is_last(array: &Array, row: &Expr) -> Expr {
    row.clone().equals(Expr::literal(row.width(), array.mapped_words() - 1))
}
