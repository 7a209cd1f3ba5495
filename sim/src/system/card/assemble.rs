//! Puts the Verilated tops of a plan on a card.

use olympus_host::protocol::UnitId;
use olympus_ir::Bits;
use olympus_ir::plan::shell::{Seat, ShellTop};
use olympus_ir::plan::{BusKind, Channel};
use verilator_sys::Waves;
use verilator_sys::{Instance, Model};

use super::interrupt::Delivery;
use super::second_clock::SecondClock;
use super::top::Top;
use super::unit::{Place, Unit};
use super::{Card, UnitSpec};
use crate::system::axi::Link;
use crate::system::{BuiltSystem, Error, Options, harness, models};

impl Card {
    pub fn of(system: BuiltSystem, options: &Options) -> Result<Self, Error> {
        match &system.plan.top {
            None => Self::of_units(system, options),
            Some(top) => Self::of_top(system, top, options),
        }
    }

    /// Each of the chosen units is a top of its own.
    fn of_units(system: BuiltSystem, options: &Options) -> Result<Self, Error> {
        let plan = system.plan;
        let models = models::of_designs(system, options.waves.map(Waves::of))?;
        let mut card = Self::new(&plan.board.memories, plan.clock_mhz, options);
        for (number, seat) in options.units.seats(plan).iter().enumerate() {
            let model = &models[seat.kernel][seat.unit.design];
            let instance = match options.waves {
                None => model.instance(),
                Some(file) if number == 0 => model.instance_with_waves(file),
                Some(file) => {
                    model.instance_with_waves(&models::waves_of(file, &seat.unit.instance))
                }
            };
            let second_clock = SecondClock::of(plan, model);
            card.add_unit(UnitSpec::new(plan, id_of(seat)), (model, instance?), second_clock)?;
        }
        Ok(card)
    }

    /// A board whose shell takes one top for all units.
    fn of_top(system: BuiltSystem, top: &ShellTop, options: &Options) -> Result<Self, Error> {
        let plan = system.plan;
        let model = harness::compile(system, top, options)?;
        let instance =
            options.waves.map_or_else(|| model.instance(), |to| model.instance_with_waves(to));
        let mut card = Self::new(&plan.board.memories, plan.clock_mhz, options);
        card.memory.banks.share(plan.board.shell.address_bits);

        let (channels, mut links, mut control) = (plan.channels(), Vec::new(), String::new());
        for interface in &top.buses {
            match interface.kind {
                BusKind::Control => control.clone_from(&interface.name),
                BusKind::Master(index) => {
                    let bits = plan.board.memories[0].port_bits[0];
                    let link = card.link(&interface.name, bits, channels[index]);
                    links.push(Link { channel: Channel { index: 0, ..link.channel }, ..link });
                }
                BusKind::Clock | BusKind::SecondClock | BusKind::Reset | BusKind::Interrupt => {}
            }
        }
        let (name, delivery) = (top.name.clone(), Delivery::of_top(top.interrupt, &model)?);
        let top =
            Top::new(name, (&model, instance?), (&control, links), delivery, &mut card.noise)?;
        let top = card.add_top(top, SecondClock::of(plan, &model))?;
        for seat in options.units.seats(plan) {
            let ports = seat.unit.channels.iter().map(|to| channels.partition_point(|at| at < to));
            let (number, window) = (seat.number, seat.window());
            let place = Place { top, number, window, ports: ports.collect() };
            card.units.push(Unit::new(UnitSpec::new(plan, id_of(&seat)), place));
        }
        Ok(card)
    }

    /// Connects `instance`, a new one of `model`, as a top that is one unit.
    pub(super) fn add_unit(
        &mut self,
        spec: UnitSpec,
        (model, instance): (&Model, Instance),
        second_clock: Option<SecondClock>,
    ) -> Result<(), Error> {
        let links = (spec.masters.iter())
            .map(|(master, channel)| self.link(&master.name, master.data_bits, *channel));
        let buses = ("s_axi_control", links.collect());
        let name = spec.name.clone();
        let top = Top::new(name, (model, instance), buses, Delivery::Direct, &mut self.noise)?;
        let ports = (0..spec.masters.len()).collect();
        let place = Place { top: self.add_top(top, second_clock)?, number: 0, window: 0, ports };
        self.units.push(Unit::new(spec, place));
        Ok(())
    }

    /// Resets `top`, and gives its place in `tops`.
    fn add_top(&mut self, mut top: Top, second_clock: Option<SecondClock>) -> Result<usize, Error> {
        top.second_clock = second_clock;
        top.reset().map_err(|fault| Error::Failed(format!("`{}`: {fault}", top.name)))?;
        self.tops.push(top);
        Ok(self.tops.len() - 1)
    }

    fn link(&self, name: &str, data_bits: Bits, channel: Channel) -> Link {
        Link {
            name: name.to_owned(),
            word_bytes: data_bits.bytes().get(),
            max_burst_beats: self.kinds[channel.memory].max_burst_beats.into(),
            channel,
            route: self.memory.bandwidth.route(channel),
        }
    }
}

fn id_of(seat: &Seat<'_>) -> UnitId {
    UnitId { kernel: seat.kernel, unit: seat.index }
}
