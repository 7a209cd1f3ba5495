//! Each kernel under its two roofs: what its cores can compute, and what its channels can carry.

use std::collections::BTreeMap;

use olympus_ir::Cycles;
use olympus_ir::plan::{KernelPlan, Plan, SizedKernel, totals};
use olympus_ir::text::{grouped, rate};
use olympus_ir::xml::Element;

use super::Part;
use crate::svg::{self, Area, FAINT, INK, RULE, brief, short};

const FIELD: Area = Area { x: 60.0, y: 24.0, width: 620.0, height: 220.0 };
const ROOF: &str = "#1769aa";
const POINT: &str = "#d64545";

/// In jobs and bytes a second.
struct Roofs {
    compute: f64,
    bandwidth: f64,
    bytes_per_job: f64,
    planned: f64,
}

impl Roofs {
    fn new(plan: &Plan, kernel: &SizedKernel, planned: &KernelPlan) -> Self {
        let hertz = plan.clocks(kernel).unit_mhz * 1e6;
        // A port reads and writes at once, and a channel's figure covers both.
        let mut ports = BTreeMap::new();
        for unit in &planned.units {
            for (master, channel) in planned.designs[unit.design].masters.iter().zip(&unit.channels)
            {
                *ports.entry(*channel).or_insert(0.0) += 2.0 * master.data_bytes().real() * hertz;
            }
        }
        let of_memories = plan.board.memories.iter().enumerate().map(|(number, memory)| {
            let channels = ports.iter().filter(|(channel, _)| channel.memory == number);
            let sum: f64 =
                channels.map(|(_, &width)| f64::min(width, memory.channel_gb_per_s * 1e9)).sum();
            sum.min(memory.total_gb_per_s * 1e9)
        });
        let cores = totals::over_units(planned, |design| design.cores);
        Self {
            compute: f64::from(cores) * hertz / kernel.interval().max(Cycles(1)).real(),
            bandwidth: of_memories.sum(),
            bytes_per_job: planned.designs[0].timing.bytes_per_job.real(),
            planned: planned.jobs_per_second,
        }
    }

    /// The jobs a second that the channels can feed.
    fn bus(&self) -> f64 {
        self.bandwidth / self.bytes_per_job
    }
}

pub fn parts(plan: &Plan) -> Vec<Part> {
    let key = "The flat roof is the planned cores, each always busy. The slope is the sustained bandwidth of \
               the channels that the kernel uses. The dot is the plan.";
    let (mut rows, mut pictures) = (Vec::new(), Vec::new());
    for (kernel, planned) in plan.kernels() {
        let roofs = Roofs::new(plan, kernel, planned);
        let moves_data = roofs.bus().is_finite() && roofs.bus() > 0.0;
        let lowest = if moves_data { roofs.compute.min(roofs.bus()) } else { roofs.compute };
        rows.push(vec![
            kernel.name.clone(),
            grouped(roofs.bytes_per_job as u64),
            rate(roofs.compute),
            if moves_data { rate(roofs.bus()) } else { "none".to_owned() },
            rate(roofs.planned),
            format!("{:.1}%", 100.0 * roofs.planned / lowest),
        ]);
        pictures.extend(moves_data.then(|| Part::Picture(chart(&kernel.name, &roofs))));
    }
    let headings = &[
        "Kernel",
        "Bytes a job",
        "Compute roof, jobs/s",
        "Bus roof, jobs/s",
        "Planned, jobs/s",
        "Of the lower roof",
    ];
    [Part::Text(key.into()), Part::Table(headings, rows)].into_iter().chain(pictures).collect()
}

/// A logarithmic axis over whole decades.
struct Decades {
    low: i32,
    high: i32,
}

impl Decades {
    fn around(values: [f64; 2]) -> Self {
        let [a, b] = values.map(|value| value.max(1e-9).log10());
        Self { low: (a.min(b) - 0.7).floor() as i32, high: (a.max(b) + 0.3).ceil() as i32 }
    }

    fn share(&self, value: f64) -> f64 {
        (value.max(1e-9).log10() - f64::from(self.low)) / f64::from(self.high - self.low)
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (self.low..=self.high).map(|exponent| 10f64.powi(exponent))
    }
}

/// Jobs a second, against the jobs that a gigabyte of traffic buys.
fn chart(name: &str, roofs: &Roofs) -> Element {
    let gb_per_s = roofs.bandwidth / 1e9;
    let (intensity, ridge) = (1e9 / roofs.bytes_per_job, roofs.compute / gb_per_s);
    let (across, up) =
        (Decades::around([intensity, ridge]), Decades::around([roofs.planned, roofs.compute]));
    let (right, bottom) = (FIELD.x + FIELD.width, FIELD.y + FIELD.height);
    let x = |value: f64| short(FIELD.x + FIELD.width * across.share(value));
    let y = |value: f64| short(bottom - FIELD.height * up.share(value));

    let mut items = vec![
        svg::text(FIELD.x, 14.0, format!("{name}: jobs a second")).attribute("font-weight", "bold"),
    ];
    for tick in across.ticks() {
        items.push(Area { x: x(tick), width: 1.0, ..FIELD }.rectangle(RULE));
        items.push(
            svg::text(x(tick), bottom + 16.0, brief(tick)).attribute("text-anchor", "middle"),
        );
    }
    for tick in up.ticks() {
        items.push(Area { y: y(tick), height: 1.0, ..FIELD }.rectangle(RULE));
        items.push(
            svg::text(FIELD.x - 8.0, y(tick) + 4.0, brief(tick)).attribute("text-anchor", "end"),
        );
    }
    let foot = 10f64.powi(across.low).max(10f64.powi(up.low) / gb_per_s);
    let roof =
        format!("M{},{}L{},{}H{right}", x(foot), y(foot * gb_per_s), x(ridge), y(roofs.compute));
    items.extend([
        Element::new("path")
            .attribute("d", roof)
            .attribute("fill", "none")
            .attribute("stroke", ROOF)
            .attribute("stroke-width", 2),
        svg::text(right + 8.0, y(roofs.compute) + 4.0, "all cores busy").attribute("fill", ROOF),
        Element::new("circle")
            .attribute("cx", x(intensity))
            .attribute("cy", y(roofs.planned))
            .attribute("r", 5)
            .attribute("fill", POINT),
        svg::text(
            x(intensity) + 8.0,
            y(roofs.planned) + 16.0,
            format!("{} jobs/s", rate(roofs.planned)),
        )
        .attribute("fill", INK),
        svg::text(
            FIELD.x,
            bottom + 34.0,
            format!("jobs for each GB moved; the slope is {gb_per_s:.1} GB/s"),
        )
        .attribute("fill", FAINT),
    ]);
    svg::picture(right + 130.0, bottom + 44.0, &format!("Roofline of {name}")).children(items)
}
