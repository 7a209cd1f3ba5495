//! The instance of each block: a library RAM, or the user's macro.

use num_bigint::BigUint;
use olympus_ir::index_bits;
use olympus_ir::memory::{Access, BankPlan, Block, RamKind};
use olympus_netlist::{Expr, Instance, Parameter};

use super::Memory;
use super::block_port::BlockPort;
use super::builder::Builder;

const LUT_ROWS: u64 = 64;

/// The read data of each port of a block, if that port can read.
pub type BlockOutputs = Vec<Option<Expr>>;

struct BlockWriter<'a> {
    name: &'a str,
    block: &'a Block,
    ports: Vec<BlockPort<'a>>,
    /// Of the instance: the columns in use, rounded up to whole lanes.
    width: u32,
    lanes: u32,
}

/// Whether `block` is a ROM in LUTs. That is plain logic, which synthesis will not map to a RAM.
pub fn is_logic(block: &Block) -> bool {
    let mut taps = block.tiles.iter().flat_map(|tile| &tile.taps);
    block.shape.style == "distributed" && !taps.any(|tap| tap.writes)
}

pub fn instantiate(out: &mut Builder, memory: &Memory, name: &str, block: &Block) -> BlockOutputs {
    let shape = &block.shape;
    let is_simple = shape.ports == [Access::Write, Access::Read];
    let port = |port: usize| {
        let name = if is_simple { name.to_owned() } else { format!("{name}_{}", ["a", "b"][port]) };
        BlockPort::new(out, memory, block, port, name)
    };
    let ports: Vec<BlockPort> = (0..shape.ports.len()).map(port).collect();
    let used = if shape.kind == RamKind::Macro { shape.width } else { block.width() };
    let lane_bits = shape.byte.filter(|_| ports.iter().any(BlockPort::needs_lanes)).unwrap_or(used);
    let lanes = used.div_ceil(lane_bits);
    let writer = BlockWriter { name, block, ports, width: lanes * lane_bits, lanes };
    let (instance, outputs) = match shape.kind {
        RamKind::Macro => writer.user_macro(out, memory.plan),
        _ if memory.plan.is_single_port(block) => writer.single_port(out),
        _ if is_simple => writer.simple_dual_port(out, memory.plan),
        _ => writer.true_dual_port(out, memory.plan),
    };
    out.module.instantiate(instance);
    outputs
}

impl BlockWriter<'_> {
    fn write_enables(&self, out: &mut Builder, port: &BlockPort) -> Vec<Expr> {
        port.write_enables(out, self.lanes, self.width / self.lanes)
    }

    fn read_data(&self, out: &mut Builder, suffix: &str) -> Expr {
        let wire = out.module.wire(format!("{}_{suffix}", self.name), self.width);
        out.watch(wire)
    }

    fn sized_ram(&self, module: &str, style: &str) -> Instance {
        Instance::new(module, format!("u_{}", self.name))
            .parameter_as("STYLE", Parameter::Text(style.to_owned()))
            .parameter("ADDR_BITS", index_bits(self.block.shape.depth))
            .parameter("WIDTH", self.width)
    }

    fn library_ram(&self, out: &mut Builder, module: &str, plan: &BankPlan) -> Instance {
        let mut style = self.block.shape.style.as_str();
        if is_logic(self.block) {
            style = "registers";
            let width = u64::from(self.width);
            out.spend(width * self.block.shape.depth.div_ceil(LUT_ROWS), width);
        }
        let mut instance = self.sized_ram(module, style).parameter("LANES", self.lanes);
        if let Some(contents) = self.contents(plan) {
            instance = instance
                .parameter("INITIALISED", 1u8)
                .parameter_as("CONTENTS", Parameter::Bits(contents));
        }
        instance.connect("clk", &out.take_clock())
    }

    fn single_port(&self, out: &mut Builder) -> (Instance, BlockOutputs) {
        let (write, read) = (&self.ports[0], &self.ports[1]);
        let writes = Expr::concat(self.write_enables(out, write));
        // A write reads too, unless its array is still dead.
        let enable = writes.clone() | read.enable(out);
        let instance = self
            .sized_ram("olympus_ram_single", &self.block.shape.style)
            .connect("clk", &out.take_clock())
            .connect("en", &enable)
            .connect("blank", &read.blank())
            .connect("we", &writes)
            .connect("addr", &read.address(out))
            .connect("wdata", &write.write_data(out, self.width));
        let data = self.read_data(out, "rdata");
        (instance.connect("rdata", &data), vec![None, Some(data)])
    }

    fn simple_dual_port(&self, out: &mut Builder, plan: &BankPlan) -> (Instance, BlockOutputs) {
        let (write, read) = (&self.ports[0], &self.ports[1]);
        let mut instance = self.library_ram(out, "olympus_ram_simple", plan);
        if plan.forwards_writes(self.block) {
            // A write waits in one register, and its data again in another, behind a multiplexer.
            let [width, address] = [self.width, index_bits(self.block.shape.depth)].map(u64::from);
            out.spend(2 * width / 3 + address, 2 * (width + u64::from(self.lanes)) + address);
        } else if self.block.shape.forwards_writes {
            instance = instance.parameter("OLD_DATA", 0u8);
        }
        let instance = instance
            .connect("wr_en", &Expr::concat(self.write_enables(out, write)))
            .connect("wr_addr", &write.address(out))
            .connect("wr_data", &write.write_data(out, self.width))
            .connect("rd_en", &read.enable(out))
            .connect("rd_blank", &read.blank())
            .connect("rd_addr", &read.address(out));
        let data = self.read_data(out, "rdata");
        (instance.connect("rd_data", &data), vec![None, Some(data)])
    }

    fn true_dual_port(&self, out: &mut Builder, plan: &BankPlan) -> (Instance, BlockOutputs) {
        let reads_first = self.block.shape.reads_old_data;
        let module = if reads_first { "olympus_ram_dual" } else { "olympus_ram_dual_no_change" };
        let mut instance = self.library_ram(out, module, plan);
        let mut outputs = Vec::new();
        for (side, port) in ["a", "b"].into_iter().zip(&self.ports) {
            instance = instance
                .connect(format!("{side}_en"), &port.enable(out))
                .connect(format!("{side}_blank"), &port.blank())
                .connect(format!("{side}_we"), &Expr::concat(self.write_enables(out, port)))
                .connect(format!("{side}_addr"), &port.address(out))
                .connect(format!("{side}_wdata"), &port.write_data(out, self.width));
            let data = self.read_data(out, &format!("{side}_rdata"));
            instance = instance.connect(format!("{side}_rdata"), &data);
            outputs.push(Some(data));
        }
        (instance, outputs)
    }

    fn user_macro(&self, out: &mut Builder, plan: &BankPlan) -> (Instance, BlockOutputs) {
        let shape = &self.block.shape;
        let mut instance = Instance::new(&shape.primitive, format!("u_{}", self.name));
        instance.parameters.extend(self.contents(plan).iter().flat_map(init_parameters));
        if !shape.clock_per_port {
            instance = instance.connect("CLK", &out.take_clock());
        }
        let mut outputs = Vec::new();
        for (number, (port, access)) in self.ports.iter().zip(&shape.ports).enumerate() {
            if shape.clock_per_port {
                instance = instance.connect(format!("CLK{number}"), &out.take_clock());
            }
            instance = instance
                .connect(format!("CE{number}"), &port.enable(out))
                .connect(format!("A{number}"), &port.address(out));
            if access.writes() {
                let enables = self.write_enables(out, port);
                let (write, mask) = match &enables[..] {
                    [whole] => (whole.clone(), Expr::ones(self.width)),
                    _ => {
                        let widen = |enable: Expr| enable.repeated(self.width / self.lanes);
                        (port.is_writing(out), Expr::concat(enables.into_iter().map(widen)))
                    }
                };
                instance = instance
                    .connect(format!("D{number}"), &port.write_data(out, self.width))
                    .connect(format!("WE{number}"), &write)
                    .connect(format!("WEM{number}"), &mask);
            }
            let data = access.reads().then(|| self.read_data(out, &format!("q{number}")));
            if let Some(data) = &data {
                instance = instance.connect(format!("Q{number}"), data);
            }
            outputs.push(data);
        }
        (instance, outputs)
    }

    /// Every row of the block at power-up, if it holds an initialised array.
    fn contents(&self, plan: &BankPlan) -> Option<Expr> {
        let mut rows: Option<Vec<BigUint>> = None;
        for tile in &self.block.tiles {
            let Some(words) = &plan.problem.arrays[tile.array].initial else { continue };
            let rows =
                rows.get_or_insert_with(|| vec![BigUint::ZERO; self.block.shape.depth as usize]);
            let banks = u64::from(plan.layouts[tile.array].banks);
            for piece in &tile.pieces {
                let ones = (BigUint::from(1u8) << piece.bits.len()) - 1u8;
                for (target, row) in
                    rows[tile.block_row as usize..].iter_mut().zip(piece.rows.clone())
                {
                    if let Some(word) = words.get((row * banks + u64::from(piece.bank)) as usize) {
                        *target |= ((word >> piece.bits.start) & &ones) << piece.column;
                    }
                }
            }
        }
        Some(Expr::concat(rows?.into_iter().map(|row| Expr::literal(self.width, row))))
    }
}

/// `contents` as a macro takes them: in `INIT_00` onwards, 256 bits each.
fn init_parameters(contents: &Expr) -> Vec<(String, Parameter)> {
    const BITS: u32 = 256;
    let parameter = |number: u32| {
        let part = contents.slice(number * BITS, BITS.min(contents.width() - number * BITS));
        (format!("INIT_{number:02X}"), Parameter::Bits(part.resized(BITS)))
    };
    (0..contents.width().div_ceil(BITS)).map(parameter).collect()
}
