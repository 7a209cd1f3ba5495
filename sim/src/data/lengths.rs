//! The values of the scalars that lengths depend on, where the options leave them open.

use std::collections::BTreeMap;

use olympus_ir::Diagnostic;
use olympus_ir::element::Number;
use olympus_ir::system::{HostBuffer, Interface, Repeat, Scalar};

use super::file::DataFile;
use super::location::Location;
use super::options::{DataOptions, Flag};
use super::shape;

/// By name, a value for each such scalar that a file tells, or that no file depends on.
pub fn open_scalars<'a>(
    kernel: &'a Interface,
    options: &DataOptions,
) -> Result<BTreeMap<&'a str, Number>, Diagnostic> {
    let is_open = |scalar: &&Scalar| options.value(Flag::Set, kernel, &scalar.name).is_none();
    let buffers = kernel.host_buffers();
    let files = [Flag::Input, Flag::Expect].into_iter().flat_map(|flag| {
        buffers.iter().filter_map(move |buffer| {
            Some((
                buffer,
                kernel.length_of(&buffer.name)?,
                options.value(flag, kernel, &buffer.name)?,
            ))
        })
    });
    let mut values = BTreeMap::new();
    for (name, trial) in kernel.trial_scalars() {
        let Some(scalar) = kernel.scalars.iter().filter(is_open).find(|scalar| scalar.name == name)
        else {
            continue;
        };
        let mut own =
            files.clone().filter(|(_, length, _)| length.scalars().any(|own| own == name));
        if own.clone().next().is_none() {
            values.extend(scalar.default.is_none().then(|| (name, Number::Integer(trial.into()))));
        } else if let Some((buffer, _, path)) =
            own.find(|(_, length, _)| length.plain_scalar().is_some())
        {
            let elements = elements_of_a_job(&Location::new(path), buffer, options.jobs)?;
            let number = scalar.element.parse(&elements.to_string()).map_err(|reason| {
                let message = format!(
                    "`{path}` has {elements} elements, which `{name}` cannot count: {reason}"
                );
                Diagnostic::error("bad-length", message).help(format!(
                    "if it holds several jobs, pass `--set {}.{name}=VALUE`",
                    kernel.name
                ))
            })?;
            values.insert(name, number);
        }
    }
    Ok(values)
}

/// A row is a job, and so is a plain list.
fn elements_of_a_job(
    location: &Location,
    buffer: &HostBuffer,
    jobs: Option<u64>,
) -> Result<u64, Diagnostic> {
    let file = DataFile::of_any_size(location, buffer)?;
    let all = file.bytes.len() as u64 / u64::from(buffer.element.bytes());
    Ok(match (buffer.repeat(), jobs, shape::given(buffer, &file)) {
        (Repeat::Once, ..) => all,
        (_, _, Some(&[.., _, row])) if jobs != Some(1) => row,
        (_, Some(jobs), _) => all / jobs.max(1),
        _ => all,
    })
}
