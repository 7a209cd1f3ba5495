//! The system file for networks in ONNX.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use olympus_ir::yaml::scalar;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_onnx::{Outline, OutlinedPort};
use olympus_schema::InputFile;
use olympus_schema::marks::MARK;

use super::dosa::Constraints;
use super::{DEFAULT_NAME, HEADING, SYSTEM_NAME_BYTES, identifier, kernel_name};

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

pub fn is_model(path: &Path) -> bool {
    has_ending(path, "onnx")
}

/// `paths` are models, or one model and its constraints.
pub fn system_file(paths: &[PathBuf]) -> Result<(String, Diagnostics), Diagnostic> {
    let (models, others): (Vec<_>, Vec<_>) = paths.iter().partition(|path| is_model(path));
    let constraints = match (&models[..], &others[..]) {
        (_, []) => None,
        ([_], [only]) if has_ending(only, "json") => Some(Constraints::read(only)?),
        (_, [other, ..]) => {
            let message =
                format!("`{}` cannot be imported together with these models", other.display());
            return Err(Diagnostic::error("bad-import", message)
                .help("give models alone, or one with DOSA's constraints"));
        }
    };
    let constraints = constraints.as_ref();
    let system = identifier(constraints.map_or(DEFAULT_NAME, |own| &own.name), SYSTEM_NAME_BYTES);
    let shapes = Vec::from_iter(constraints.into_iter().flat_map(|own| own.shape_dict.clone()));
    let (mut text, mut taken) =
        (format!("{HEADING}name: {}\nkernels:\n", scalar(&system)), HashSet::new());
    for path in models {
        let named = |error: Diagnostic| Diagnostic {
            message: format!("`{}`: {}", path.display(), error.message),
            ..error
        };
        let contents = InputFile::load(path)?.contents;
        let outline = olympus_onnx::outline(&contents, path.parent().unwrap_or(path), &shapes)
            .map_err(named)?;
        let name = kernel_name(
            &path.file_stem().unwrap_or_default().to_string_lossy(),
            &system,
            &mut taken,
        );
        text += &format!(
            "  - name: {}\n    onnx: {}\n",
            scalar(&name),
            scalar(&path.to_string_lossy())
        );
        lines(&outline, constraints).iter().for_each(|line| text += &format!("    {line}\n"));
    }
    let most =
        constraints.map(|own| format!(", max_nodes: {}", own.most_nodes())).unwrap_or_default();
    text += &format!(
        "boards:\n  cloudfpga:\n    cluster: {{nodes: auto{most}}}  # as few as will do\n"
    );
    let foreign = constraints.and_then(Constraints::foreign_device).map(|device| {
        Diagnostic::warning(
            "unknown-board",
            format!("the constraints ask for {device:?}, which is no board here"),
        )
        .help("`olympus boards` lists those that `--board` takes")
    });
    Ok((text, Diagnostics(foreign.into_iter().collect())))
}

/// Those of a kernel's entry after its file.
fn lines(outline: &Outline, constraints: Option<&Constraints>) -> Vec<String> {
    let port = |side: &str, OutlinedPort { name, array, element, shape }: &OutlinedPort| {
        let former =
            if name == array { String::new() } else { format!(", which the model calls {name:?}") };
        format!("# {side} `{array}`{former}: {element} {shape:?} in each job")
    };
    let inputs = outline.inputs.iter().map(|input| port("input", input));
    let mut lines: Vec<String> =
        inputs.chain(outline.outputs.iter().map(|it| port("output", it))).collect();
    let sizes = outline.parameters.iter().map(|(name, size)| format!("{}: {size}", scalar(name)));
    lines.extend(
        sizes
            .reduce(|all, next| format!("{all}, {next}"))
            .map(|all| format!("parameters: {{{all}}}")),
    );
    if outline.needs_calibration {
        lines.push(format!(
            "calibration: {MARK}  # the model is not quantised: give a .npy file of typical inputs"
        ));
        lines.extend(constraints.and_then(Constraints::bits).map(|bits| format!("bits: {bits}")));
    } else if let Some(default) = &outline.default_input_type {
        lines.push(match constraints {
            Some(given) => format!("input_type: {}", scalar(&given.input_type())),
            None => format!(
                "input_type: {}  # the model gives none; a narrower one takes less logic",
                scalar(default)
            ),
        });
    }
    let hint =
        || "# target: 100000  # samples a second; without it, the fastest system that fits".into();
    lines.push(constraints.and_then(Constraints::goal).unwrap_or_else(hint));
    lines
}
