//! The headers of a pipeline that takes batches. Its inputs make one stream, of any length.

use olympus_ir::Diagnostic;
use olympus_ir::system::{END_OF_STREAM, HostBuffer, Interface};

use super::file::DataFile;
use super::location::Location;

/// Reads an input that is a whole number of steps, and fills up its last batch. Returns the steps.
pub fn read_stream(
    location: &Location,
    buffer: &HostBuffer,
    batch: u64,
) -> Result<(DataFile, u64), Diagnostic> {
    let mut file = DataFile::read(
        location,
        &HostBuffer { elements: buffer.elements / batch, ..buffer.clone() },
    )?;
    let steps = file.jobs.unwrap_or(0);
    // An empty stream still ends, in a batch of nothing.
    let jobs = steps.div_ceil(batch).max(1);
    file.bytes.resize(buffer.run_bytes(jobs) as usize, 0);
    Ok((DataFile { jobs: Some(jobs), ..file }, steps))
}

/// Fails unless all files are as long as each other.
pub fn agreed_steps(lengths: &[(String, u64)]) -> Result<Option<u64>, Diagnostic> {
    let Some((first, steps)) = lengths.first() else { return Ok(None) };
    let Some((other, others)) = lengths.iter().find(|(_, others)| others != steps) else {
        return Ok(Some(*steps));
    };
    let message = format!(
        "the inputs differ in length: `{first}` holds {steps} steps, but `{other}` {others}"
    );
    Err(Diagnostic::error("job-count", message)
        .help("give all inputs of a pipeline the same number of steps"))
}

/// Full batches as far as `steps` go, and the end of the stream with the last.
pub fn headers(jobs: u64, batch: u64, steps: Option<u64>) -> Vec<u8> {
    let header = |job: u64| {
        let length = steps.map_or(batch, |steps| steps.saturating_sub(job * batch).min(batch));
        length as u32 | if job + 1 == jobs { END_OF_STREAM } else { 0 }
    };
    (0..jobs).flat_map(|job| header(job).to_le_bytes()).collect()
}

/// Whether a file of the buffer `name` holds just the elements that came out, with no batches.
pub fn is_whole(kernel: &Interface, name: &str) -> bool {
    kernel.is_program && kernel.streams.iter().any(|stream| stream.name == name && stream.counted)
}

/// For such a buffer: itself with jobs of one element, and those of all batches back to back.
pub fn whole_stream(
    kernel: &Interface,
    place: usize,
    outputs: &[Vec<u8>],
) -> Option<(HostBuffer, Vec<u8>)> {
    let buffer =
        Some(kernel.host_buffers().swap_remove(place)).filter(|own| is_whole(kernel, &own.name))?;
    let batches =
        outputs[place].chunks(buffer.job_bytes() as usize).zip(outputs[place + 1].as_chunks().0);
    let size = buffer.element.bytes() as usize;
    let bytes = batches
        .flat_map(|(batch, count)| batch.iter().take(u32::from_le_bytes(*count) as usize * size));
    Some((HostBuffer { elements: 1, ..buffer }, bytes.copied().collect()))
}
