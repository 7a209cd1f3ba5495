//! How a kernel's ports are written in Rust, and whether a declaration fits them.

use olympus_ir::system::{HostBuffer, Role, ScalarScope};
use olympus_ir::{Diagnostic, Element, ElementType};

use super::types::Type;
use super::{Lowerer, Lowering};
use crate::Callee;

/// What `callee` takes, with a scalar of the run as a constant, and what it gives.
pub fn ports(callee: Callee) -> [Vec<HostBuffer>; 2] {
    let kernel = callee.kernel;
    let scalars = kernel.scalars_per(ScalarScope::Run);
    let scalars = scalars.map(|own| HostBuffer {
        name: own.name.clone(),
        role: Role::Const,
        element: own.element,
        elements: 1,
    });
    let is_count = |own: &HostBuffer| {
        kernel.stream_of(&own.name).is_some_and(|stream| stream.name != own.name)
    };
    let all: Vec<_> =
        kernel.host_buffers().into_iter().filter(|own| !is_count(own)).chain(scalars).collect();
    [Role::is_loaded, Role::is_stored]
        .map(|is_meant| all.iter().filter(|own| is_meant(own.role)).cloned().collect())
}

fn rust_type(element: Element) -> String {
    match (element.kind, 8 * element.bytes()) {
        (ElementType::Float32, _) => "f32".into(),
        (ElementType::Int, bits @ ..=128) => format!("i{bits}"),
        (_, bits @ ..=128) => format!("u{bits}"),
        _ => format!("[u8; {}]", element.width.div_ceil(8)),
    }
}

/// The two ways to declare `callee`.
fn declarations(callee: Callee) -> String {
    let [inputs, outputs] = ports(callee);
    let declare = |spell: &dyn Fn(&HostBuffer, bool) -> String| {
        let each = inputs.iter().filter(|own| own.role != Role::Const);
        let parameters: Vec<_> =
            each.map(|own| format!("{}: {}", own.name, spell(own, true))).collect();
        let results: Vec<_> = outputs.iter().map(|own| spell(own, false)).collect();
        let result = if let [only] = &results[..] {
            only.clone()
        } else {
            format!("({})", results.join(", "))
        };
        format!("`fn {}({}) -> {result}`", callee.kernel.name, parameters.join(", "))
    };
    let single = declare(&|own, _| match own.elements {
        1 => rust_type(own.element),
        count => format!("[{}; {count}]", rust_type(own.element)),
    });
    let whole = declare(&|own, is_input| {
        if is_input {
            format!("&[{}]", rust_type(own.element))
        } else {
            format!("Vec<{}>", rust_type(own.element))
        }
    });
    format!("declare it as {single} for one call, or as {whole} for whole streams")
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn undeclared(&self, callee: Callee) -> Diagnostic {
        let message = format!("the kernel `{}` is not declared in this file", callee.kernel.name);
        Diagnostic::error("bad-call", message).at(&self.span(), "").help(declarations(callee))
    }

    pub(super) fn misfit(&self, callee: Callee, why: &str) -> Diagnostic {
        let message = format!("this call does not fit the kernel `{}`: {why}", callee.kernel.name);
        Diagnostic::error("bad-call", message)
            .at(&self.span(), "")
            .at(&callee.kernel.span, "")
            .help(declarations(callee))
    }

    /// A port may have fewer bits than the number whose bytes it takes.
    fn suits(&mut self, word: &Type, port: &HostBuffer) -> Lowering<bool> {
        let element = self.layout(word)?.element;
        let is_number = matches!(word, Type::Scalar(_)) && element.bytes() == port.element.bytes();
        Ok(is_number || element.width == port.element.width)
    }

    /// The type of each of `port`'s elements within `kind`, and their number.
    pub(super) fn divided(
        &mut self,
        callee: Callee,
        port: &HostBuffer,
        kind: &Type,
    ) -> Lowering<(Type, u64)> {
        let (mut word, mut count) = (kind, 1);
        while let Type::Sequence(inner, length) = word
            && (count < port.elements || length.is_none())
        {
            (word, count) = (inner, length.map_or(port.elements, |own| count * own as u64));
        }
        if count == port.elements && self.suits(word, port)? {
            return Ok((word.clone(), count));
        }
        Err(self.misfit(
            callee,
            &format!("its `{}` is {} x {} bits", port.name, port.elements, port.element.width),
        ))
    }

    /// Returns the type of its elements.
    pub(super) fn check_stream(
        &mut self,
        callee: Callee,
        port: &HostBuffer,
        kind: &Type,
    ) -> Lowering<Type> {
        match kind {
            Type::Sequence(element, None) if self.suits(element, port)? => Ok(Type::clone(element)),
            Type::Sequence(_, None) => Err(self.misfit(
                callee,
                &format!("the elements of its `{}` have {} bits", port.name, port.element.width),
            )),
            _ => Err(self.misfit(
                callee,
                &format!("`{}` must be a stream, or a parameter of the program", port.name),
            )),
        }
    }
}
