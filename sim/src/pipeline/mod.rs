//! The reference for a pipeline: its bare cores, joined by queues without limit. For the operator of
//! a program, its interpreter stands in.
//!
//! The nodes run one after another, each replica on everything that it will ever get. A non-blocking
//! gather leaves the order among replicas open, so a job on a connection is a set of [`Lanes`]. The
//! next node takes them one by one, which is one of the orders that the hardware may give it.

mod arrival;
mod lanes;
mod replica;
mod sequential;
mod state;

use std::collections::BTreeMap;
use std::path::Path;

use olympus_ir::system::{
    BATCH_HEADER, BATCH_READY, Dispatch, END_OF_STREAM, End, Gather, Graph, HostBuffer, Node, Role,
    ScalarScope,
};
use olympus_ir::{Diagnostic, Diagnostics};

use self::lanes::Lanes;
use self::replica::Replica;
use crate::bare::{BareCore, Segment, uncompiled};
use crate::data::clean_spare_bits;
use crate::system::Batch;

/// The compiled members of a pipeline.
#[derive(Debug)]
pub struct BarePipeline<'a> {
    pipeline: &'a Graph,
    /// None for a program's operator.
    cores: Vec<Option<BareCore<'a>>>,
}

/// What a pipeline should make of a batch.
#[derive(Debug)]
pub struct PipelineRun<'a> {
    pipeline: &'a Graph,
    /// One of each node that has a bare core, by its place.
    replicas: BTreeMap<usize, Replica<'a>>,
    /// The jobs that leave each output, be it a node's or the host's.
    sent: BTreeMap<End, Vec<Lanes>>,
    /// The same for each input, after what its connections do.
    arrived: BTreeMap<End, Vec<Lanes>>,
    pub findings: Diagnostics,
    /// A job's cycles, were all its calls to run one after another.
    pub longest_job: u64,
}

impl<'a> BarePipeline<'a> {
    pub fn compile(pipeline: &'a Graph, cache: &Path) -> Result<Self, Diagnostic> {
        let compile = |node: &'a Node| {
            let core =
                node.kernel.sequential.is_none().then(|| BareCore::compile(&node.kernel, cache));
            core.transpose().map_err(|error| uncompiled(&node.kernel, &error))
        };
        Ok(Self { pipeline, cores: pipeline.nodes.iter().map(compile).collect::<Result<_, _>>()? })
    }

    pub fn run(
        &self,
        batch: &Batch,
        sharing: bool,
        max_cycles: Option<u64>,
    ) -> Result<PipelineRun<'_>, Diagnostic> {
        let mut run = PipelineRun {
            pipeline: self.pipeline,
            replicas: BTreeMap::new(),
            arrived: BTreeMap::new(),
            sent: self.host_inputs(batch),
            findings: Diagnostics::default(),
            longest_job: 0,
        };
        for (place, (node, core)) in self.pipeline.nodes.iter().zip(&self.cores).enumerate() {
            node.inputs()
                .into_iter()
                .for_each(|input| run.arrive(End::Port { node: place, name: input.name }));
            let settings = self.settings(node, batch);
            let Some(core) = core else {
                run.interpret(place, &settings)?;
                continue;
            };
            let replica = Replica { node, core, settings, sharing, max_cycles };
            run.run_node(place, &replica)?;
            run.replicas.insert(place, replica);
        }
        let outputs = self.pipeline.streams.iter().filter(|stream| stream.role == Role::Out);
        outputs.for_each(|output| run.arrive(End::Host(output.name.clone())));
        Ok(run)
    }

    fn input<'b>(&self, batch: &'b Batch, name: &str) -> Option<&'b Vec<u8>> {
        Some(
            &batch.inputs
                [self.pipeline.host_buffers().iter().position(|buffer| buffer.name == name)?],
        )
    }

    fn host_inputs(&self, batch: &Batch) -> BTreeMap<End, Vec<Lanes>> {
        let headers = self.input(batch, BATCH_HEADER).filter(|_| self.pipeline.marked);
        let header = |job: usize| {
            headers.map_or(!END_OF_STREAM, |all| u32::from_le_bytes(all.as_chunks().0[job]))
        };
        let inputs = self
            .pipeline
            .host_buffers()
            .into_iter()
            .zip(&batch.inputs)
            .filter(|(buffer, _)| buffer.role == Role::In);
        let each = inputs.map(|(buffer, bytes)| {
            let jobs = bytes.chunks(buffer.job_bytes() as usize).enumerate().map(|(job, bytes)| {
                let steps = u64::from(header(job) & !(END_OF_STREAM | BATCH_READY))
                    .min(self.pipeline.batch);
                let mut lane =
                    bytes[..(steps * (buffer.job_bytes() / self.pipeline.batch)) as usize].to_vec();
                lane.chunks_exact_mut(buffer.element.bytes() as usize)
                    .for_each(|element| clean_spare_bits(buffer.element, element));
                Lanes {
                    lanes: vec![lane],
                    shuffled: false,
                    ends_stream: header(job) & END_OF_STREAM != 0,
                }
            });
            (End::Host(buffer.name.clone()), jobs.collect())
        });
        each.collect()
    }

    /// A batch of no jobs, with the constants and scalars of `node`.
    fn settings(&self, node: &Node, batch: &Batch) -> Batch {
        let shared = |own: &str| {
            node.settings.iter().find(|(name, _)| name == own).map(|(_, shared)| shared)
        };
        let constant = |buffer: HostBuffer| {
            shared(&buffer.name)
                .and_then(|name| self.input(batch, name))
                .cloned()
                .unwrap_or_default()
        };
        let scalars = node.kernel.scalars_per(ScalarScope::Run).map(|scalar| {
            let place = self
                .pipeline
                .scalars
                .iter()
                .position(|other| Some(&other.name) == shared(&scalar.name));
            batch.scalars[place.expect("the pipeline has each scalar")].clone()
        });
        Batch {
            inputs: node.kernel.host_buffers().into_iter().map(constant).collect(),
            scalars: scalars.collect(),
            ..Batch::default()
        }
    }
}

impl PipelineRun<'_> {
    fn arriving(&self, to: &End) -> &[Lanes] {
        &self.arrived[to]
    }

    /// The jobs at the first input of the node at `place`.
    fn first_input(&self, place: usize) -> &[Lanes] {
        let name = self.pipeline.nodes[place].inputs().remove(0).name;
        self.arriving(&End::Port { node: place, name })
    }

    /// What that many `replicas` of the node at `place` get. By replica and input, it has a segment
    /// for each lane, and an empty one in which a stream ends.
    fn segments(&self, place: usize, replicas: usize) -> Vec<Vec<Vec<Segment>>> {
        let node = &self.pipeline.nodes[place];
        let mut inputs = vec![vec![Vec::new(); node.inputs().len()]; replicas];
        for (number, input) in node.inputs().iter().enumerate() {
            for job in self.arriving(&End::Port { node: place, name: input.name.clone() }) {
                let ending = job.ends_stream.then_some((&[][..], true));
                for (lane, ends_stream) in
                    job.lanes.iter().map(|lane| (&lane[..], false)).chain(ending)
                {
                    let shares = lanes::dispatch(node, replicas, lane, input.job_bytes() as usize);
                    for (own, bytes) in inputs.iter_mut().zip(shares) {
                        own[number].push(Segment { bytes, ends_stream });
                    }
                }
            }
        }
        inputs
    }

    fn run_node(&mut self, place: usize, replica: &Replica) -> Result<(), Diagnostic> {
        let (node, port) =
            (replica.node, |name: &str| End::Port { node: place, name: name.to_owned() });
        let inputs = self.segments(place, node.replicas as usize);
        let mut findings = Diagnostics::default();
        let runs = inputs
            .iter()
            .map(|inputs| replica.run(inputs, &mut findings))
            .collect::<Result<Vec<_>, _>>()?;
        self.report(node, findings, runs.iter().map(|(_, latency)| *latency).max().unwrap_or(0));

        let jobs = self.first_input(place).to_vec();
        for (number, output) in node.outputs().iter().enumerate() {
            let mut replicas: Vec<_> =
                runs.iter().map(|(outputs, _)| outputs[number].iter()).collect();
            let gathered = jobs.iter().map(|job| {
                let segments = job.lanes.len() + usize::from(job.ends_stream);
                let shares: Vec<Vec<Vec<u8>>> = replicas
                    .iter_mut()
                    .map(|own| own.take(segments).map(|s| s.bytes.clone()).collect())
                    .collect();
                gather(node, output, job, &shares)
            });
            self.sent.insert(port(&output.name), gathered.collect());
        }
        Ok(())
    }

    fn report(&mut self, node: &Node, mut findings: Diagnostics, measured: u64) {
        let (kernel, declared) = (&node.kernel, node.kernel.core.latency.get());
        // Replicas find the same things.
        let mut codes = Vec::new();
        findings.0.retain(|finding| {
            !codes.contains(&finding.code) && {
                codes.push(finding.code);
                true
            }
        });
        self.findings.0.extend(findings.0);
        self.longest_job += node.calls * (measured.max(declared) + 1);
        if measured > declared {
            let warning = Diagnostic::warning(
                "latency",
                format!("a call of `{}` took {measured} cycles", kernel.name),
            )
            .at(&kernel.span, format!("planned with a latency of {declared}"));
            self.findings.push(warning.help(format!(
                "set `latency: {measured}`, so that the plan and its speed are true"
            )));
        }
    }

    /// The outputs as the host should find them. Where a job of `actual` has an allowed order, it is that.
    pub fn expected(&self, actual: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let buffers = self.pipeline.host_buffers();
        let mut outputs = vec![Vec::new(); buffers.len()];
        for stream in self.pipeline.streams.iter().filter(|stream| stream.role == Role::Out) {
            let place = buffers
                .iter()
                .position(|buffer| buffer.name == stream.name)
                .expect("a stream has a buffer");
            let (size, slots) = (
                stream.element.bytes() as usize,
                actual[place].chunks(buffers[place].job_bytes() as usize),
            );
            for (job, slot) in self.arriving(&End::Host(stream.name.clone())).iter().zip(slots) {
                let mut bytes = job.lanes.concat();
                if !job.is_ordered() && job.allows(&slot[..bytes.len()], size) {
                    bytes = slot[..bytes.len()].to_vec();
                }
                if stream.counted {
                    outputs[place + 1].extend(((bytes.len() / size) as u32).to_le_bytes());
                }
                bytes.resize(slot.len(), 0);
                outputs[place].extend(bytes);
            }
        }
        outputs
    }

    /// What in the system file or the cores can explain outputs that differ.
    pub fn explain_mismatch(&self) -> Vec<Diagnostic> {
        let suspects = self.pipeline.nodes.iter().enumerate().filter(|(place, node)| {
            node.kernel.stateful && !self.first_input(*place).iter().all(Lanes::is_ordered)
        });
        let of_cores = self.replicas.iter().flat_map(|(&place, replica)| {
            let shares = self.segments(place, replica.node.replicas as usize);
            let mut each = shares.iter().map(|inputs| replica.explain_mismatch(inputs));
            each.find(|causes| !causes.is_empty()).unwrap_or_default()
        });
        let note = |(_, node): (usize, &Node)| {
            Diagnostic::note("open-order", format!("`{}` keeps state, and the order of its input depends on timing", node.kernel.name))
                .at(&node.kernel.span, "")
                .help("keep its state by the key that the replicas before it are dispatched by, or give those `gather: blocking`")
        };
        suspects.map(note).chain(of_cores).collect()
    }
}

/// One job of `output`, from each replica's share of each segment of the input `job`.
fn gather(node: &Node, output: &HostBuffer, job: &Lanes, shares: &[Vec<Vec<u8>>]) -> Lanes {
    let whole: Vec<Vec<u8>> = shares.iter().map(|segments| segments.concat()).collect();
    let lanes = match node.gather {
        _ if !job.is_ordered() => {
            shares.concat().into_iter().filter(|lane| !lane.is_empty()).collect()
        }
        Gather::NonBlocking => whole,
        Gather::Blocking => vec![lanes::gather_in_turn(
            &whole,
            (node.turn(output) * u64::from(output.element.bytes())) as usize,
        )],
    };
    // Whose turn an element is depends on the order in which it came.
    let by_chance = node.replicas > 1 && node.dispatch == Dispatch::RoundRobin && !job.is_ordered();
    Lanes { lanes, shuffled: job.shuffled || by_chance, ends_stream: job.ends_stream }
}
