//! The promise of `elementwise: true`: a call gives what its pieces give as calls of their own.

use olympus_ir::Diagnostic;
use olympus_ir::system::{CoreSpec, GRAIN, Repeat};

use super::BareCore;
use crate::data::{Match, compare};
use crate::system::Batch;

/// A long call is tried in this many pieces.
const MOST_PIECES: i64 = 5;

/// The first job of a batch of an element-wise kernel.
///
/// One that is too short to be cut is lengthened from its own elements, which the core is known to
/// take. The first grain repeats one half of them and the rest the other, or no piece would differ.
pub struct Call<'a> {
    core: &'a BareCore<'a>,
    job: Batch,
    /// The value of the scalar that counts its elements.
    pub count: i64,
}

impl<'a> Call<'a> {
    pub fn first_of(core: &'a BareCore<'a>, batch: &Batch) -> Option<Self> {
        let count =
            core.kernel.count_among(&batch.scalars).filter(|&count| count > 0 && batch.jobs > 0)?;
        Some(Self { core, job: batch.job(&core.kernel.host_buffers(), 0), count })
    }

    /// The elements from `first` on as a call of their own, with the kernel as it is sized for that.
    pub fn piece(&self, first: i64, count: i64) -> Result<(CoreSpec, Batch), Diagnostic> {
        let scalars = self.core.kernel.with_count(&self.job.scalars, count);
        let piece = self.core.kernel.sized_for(&scalars)?;
        let inputs =
            piece.host_buffers().into_iter().zip(&self.job.inputs).map(|(buffer, bytes)| {
                let length =
                    piece.length_of(&buffer.name).filter(|_| buffer.repeat() == Repeat::EachJob);
                let element = buffer.element.bytes() as usize;
                let bytes_in = |count: i64| {
                    length.and_then(|length| length.value(|_| Some(count))).unwrap_or(0) as usize
                        * element
                };
                let (early, late) =
                    match length.is_some() && self.count < 2 * GRAIN && bytes.len() > element {
                        true => bytes.split_at(bytes.len() / element / 2 * element),
                        false => (
                            &bytes[..],
                            &bytes[bytes_in(GRAIN).min(bytes.len().saturating_sub(element))..],
                        ),
                    };
                let all = early.iter().cycle().take(bytes_in(GRAIN)).chain(late.iter().cycle());
                let size = buffer.job_bytes() as usize;
                let mut own: Vec<u8> = all.skip(bytes_in(first)).take(size).copied().collect();
                own.resize(if buffer.role.is_loaded() { size } else { 0 }, 0);
                own
            });
        let batch = Batch { inputs: inputs.collect(), scalars, ..self.job };
        Ok((piece, batch))
    }

    /// Fails if the job, which gave the start of `outputs` within `cycles`, gives others in pieces.
    ///
    /// A job that is too short to be cut is lengthened until it is not.
    pub fn check(&self, outputs: &[Vec<u8>], cycles: u64) -> Result<(), Diagnostic> {
        let (kernel, count) = (self.core.kernel, self.count.max(2 * GRAIN + self.count % GRAIN));
        let Some(whole) = self.sized(count) else { return Ok(()) };
        let run = |first: i64, count: i64| {
            let (piece, batch) = self.piece(first, count)?;
            let most = cycles.saturating_mul((count / self.count + 1) as u64);
            let run = self.core.resized(&piece).run(&batch, most, &mut ());
            run.map(|run| run.outputs).map_err(|error| {
                error.help(format!("this was a call of {count}, made to check `elementwise: true`; remove that if the core cannot take one"))
            })
        };
        let lengthened = (count != self.count).then(|| run(0, count)).transpose()?;
        let (grains, pieces) = (count / GRAIN, (count / GRAIN).min(MOST_PIECES));
        let start =
            |piece: i64| if piece == pieces { count } else { piece * grains / pieces * GRAIN };
        let mut joined = vec![Vec::new(); outputs.len()];
        for piece in 0..pieces {
            let own = run(start(piece), start(piece + 1) - start(piece))?;
            joined.iter_mut().zip(own).for_each(|(all, own)| all.extend(own));
        }
        let expected = lengthened.as_deref().unwrap_or(outputs);
        for ((buffer, joined), expected) in whole.host_buffers().iter().zip(&joined).zip(expected) {
            let Some(mismatch) = compare(buffer, joined, &expected[..joined.len()], Match::Bits)
            else {
                continue;
            };
            let message = format!(
                "`{}` is not element-wise: a call of {count} gives {} at index {} of `{}`, but {} if it is cut into {pieces}",
                kernel.name, mismatch.expected, mismatch.index, buffer.name, mismatch.actual
            );
            return Err(Diagnostic::error("not-elementwise", message)
                .at(&kernel.span, "declared `elementwise`")
                .help("remove `elementwise: true`; a result may depend on no other element, nor on its index or the length"));
        }
        Ok(())
    }

    /// `None` if no call can have that `count`.
    fn sized(&self, count: i64) -> Option<CoreSpec> {
        let kernel = self.core.kernel;
        let scalar = kernel.scalars.iter().find(|own| kernel.count_scalar() == Some(&own.name))?;
        let number = scalar.element.parse(&count.to_string()).ok()?;
        scalar.range.as_ref().is_none_or(|(_, most)| number <= *most).then_some(())?;
        kernel.sized_for(&kernel.with_count(&self.job.scalars, count)).ok()
    }
}
