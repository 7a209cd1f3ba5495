//! The file's one `pub fn`: its parameters come from the host, and its result goes there.

use std::rc::Rc;
use std::sync::Arc;

use olympus_dataflow::{Op, Setting, mask};
use olympus_ir::{Diagnostic, Element, Source, Span};
use olympus_schema::names::validate;
use syn::{FnArg, Pat};

use super::memory::table_site;
use super::state::SHORTEST_RAM;
use super::streams::{Link, Terminal};
use super::types::{Ty, Type};
use super::value::{Cell, Rows, Value};
use super::{Lowerer, Lowering};
use crate::items::{Item, Items};
use crate::syntax::{outside, span_of};

const RETURNED: &str = "return";

pub fn entry<'a>(source: &Arc<Source>, items: &Items<'a>) -> Lowering<&'a syn::ItemFn> {
    match items.public[..] {
        [only]
            if only
                .sig
                .generics
                .params
                .iter()
                .all(|own| matches!(own, syn::GenericParam::Lifetime(_))) =>
        {
            Ok(only)
        }
        [only] => Err(outside(
            &span_of(source, &only.sig.generics),
            "the `pub fn` cannot be generic",
            "use a `const` or a type of the file",
        )),
        [] => Err(Diagnostic::error("bad-program", format!("`{}` has no `pub fn`", source.name))
            .at(&source.span(0..0), "")
            .help("write the kernel as `pub fn name(xs: &[u32]) -> Vec<u32>`")),
        [first, second, ..] => Err(Diagnostic::error("bad-program", "a program has one `pub fn`")
            .at(&span_of(source, &second.sig.ident), "")
            .at(&span_of(source, &first.sig.ident), "this is the first")
            .help("remove `pub` from the helpers")),
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn function(&mut self, entry: &'a syn::ItemFn) -> Lowering<()> {
        self.open_domain();
        let mut outputs = Vec::new();
        let value = self.scoped(|this| {
            for parameter in &entry.sig.inputs {
                this.located(parameter, |this| this.parameter(parameter, &mut outputs))?;
            }
            if this.streams.all.is_empty() {
                return Err(this.refuse(
                    "a program needs a stream to work on",
                    "give it a parameter such as `xs: &[u32]`",
                ));
            }
            this.body(entry, &entry.sig.output, |this, kind| this.block_as(&entry.block, kind))
        })?;
        for (name, value, span, is_secret) in outputs {
            self.give(&name, value, &span, is_secret)?;
        }
        if let syn::ReturnType::Type(_, written) = &entry.sig.output {
            self.at = written;
            self.streams.label = None;
            self.resolve(written)?;
            self.give_result(value)?;
        }
        // A stream that nothing reads is still the host's to send.
        for stream in 0..self.streams.all.len() {
            let own = &self.streams.all[stream];
            if self.streams.links.iter().all(|link| link.from != own.from) {
                if let Terminal::Call(..) = own.from {
                    return Err(outside(
                        &own.span,
                        "a result of this call is not used",
                        "loop over it, or return it",
                    ));
                }
                self.stream_port(stream)?;
            }
        }
        if let Some(&(_, at)) = self.open_reals.iter().find(|own| self.learned.is_open(own.0)) {
            self.at = at;
            return Err(self.refuse(
                "Rust takes this number for an `f64`",
                "write `f32` after it, or give its variable that type",
            ));
        }
        if !self.learned.is_new {
            self.review_memories();
        }
        Ok(())
    }

    fn parameter(
        &mut self,
        parameter: &'a FnArg,
        outputs: &mut Vec<(String, Value<'a>, Span, bool)>,
    ) -> Lowering<()> {
        let named =
            if let FnArg::Typed(own) = parameter { Some((&*own.pat, &*own.ty)) } else { None };
        let Some((Pat::Ident(pattern), written)) = named else {
            return Err(
                self.refuse("the host needs a name for this parameter", "take it apart with `let`")
            );
        };
        let (name, span) = (
            pattern.ident.to_string().trim_start_matches("r#").to_owned(),
            span_of(self.source, &pattern.ident),
        );
        validate(&name, &span)?;
        let (kind, label) = (self.resolve(written)?, self.streams.label.take());
        let is_mutable = matches!(written, syn::Type::Reference(own) if own.mutability.is_some());
        let is_vector =
            matches!(written, syn::Type::Reference(own) if matches!(*own.elem, syn::Type::Path(_)));
        let value = match (&kind, &label) {
            (Type::Sequence(_, None), _) if is_mutable && is_vector => {
                let list = self.new_list(self.site(pattern));
                outputs.push((name, list.clone(), span, label.is_some()));
                self.conform(list, &kind)?
            }
            _ if is_mutable => {
                return Err(self.refuse(
                    "a parameter cannot be changed in place",
                    "return a `Vec`, or push to a `&mut Vec<T>`",
                ));
            }
            (Type::Sequence(element, None), _) => {
                let from = Terminal::Host(name.clone(), label.is_some());
                Value::Stream(self.new_stream(name, span, Type::clone(element), from)?)
            }
            (Type::Sequence(..), _) => {
                self.streams.secret_tables.extend(label.map(|label| (name.clone(), label)));
                self.table(name, span, &kind)?
            }
            (_, Some(_)) => {
                return Err(self.refuse(
                    "a scalar is a register, and cannot be protected",
                    "pass it as a table, `&[T; 1]`",
                ));
            }
            (Type::Unknown, _) => {
                return Err(
                    self.refuse("the host needs to know this type", "write a stream as `&[T]`")
                );
            }
            _ => {
                let element = Element { coding: None, ..self.layout(&kind)?.element };
                let setting =
                    self.new_setting(Setting { name: name.clone(), span, element, height: None });
                let value = self.unpacked(&kind, |this, low, kind| {
                    this.stage.flow.source(Op::Scalar { setting, low }, &[], mask(kind.bits))
                })?;
                self.streams.settings.push((name, value.clone()));
                value
            }
        };
        self.bind(&pattern.ident, value);
        Ok(())
    }

    fn new_setting(&mut self, setting: Setting) -> usize {
        let number = self.stage.settings.len();
        self.streams.names.insert(setting.name.clone());
        self.stage.settings.insert(number, setting);
        number
    }

    /// An array of arrays is one table, in the order of its rows.
    fn table(&mut self, name: String, span: Span, kind: &Type) -> Lowering<Value<'a>> {
        let (mut lengths, mut word) = (Vec::new(), kind);
        while let Type::Sequence(inner, Some(length)) = word {
            lengths.push(*length);
            word = inner;
        }
        let (layout, height) = (
            self.layout(word)?,
            lengths.iter().fold(1, |all: usize, &own| all.saturating_mul(own)),
        );
        if !olympus_schema::limits::HEIGHT.range.contains(&(height as u64)) {
            return Err(self
                .refuse("this table is empty, or too large", "give it up to 16,777,216 elements"));
        }
        let setting = self.new_setting(Setting {
            name: name.clone(),
            span,
            element: layout.element,
            height: Some(height as u64),
        });
        let (site, mut place) = (table_site(setting), 0);
        let mut next = || {
            place += 1;
            ((place - 1) / layout.leaves.len(), layout.leaves[(place - 1) % layout.leaves.len()])
        };
        let value = if height < SHORTEST_RAM || self.learned.spread.contains(&site) {
            Self::assembled(kind, &mut |ty: Ty| {
                let (index, (low, kind)) = next();
                Value::Scalar(
                    self.stage.flow.source(
                        Op::Word { setting, index: index as u64, low },
                        &[],
                        mask(kind.bits),
                    ),
                    ty,
                )
            })
        } else {
            self.state.usage.declare_table(site, height);
            let row = Self::assembled(word, &mut |ty| {
                Value::Cell(Cell::Table { setting, low: next().1.0 }, ty)
            });
            lengths.iter().rev().fold(row, |row, &length| {
                Value::Rows(Rc::new(Rows { length, row, outer: None, site }))
            })
        };
        self.streams.settings.push((name, value.clone()));
        Ok(value)
    }

    /// Each field of a tuple or a struct is an output of its own.
    fn give_result(&mut self, value: Value<'a>) -> Lowering<()> {
        let (span, is_secret) = (self.span(), self.streams.label.is_some());
        let value = self.plain(value)?;
        let Value::Record(kind, fields) = &value else {
            return self.give(RETURNED, value, &span, is_secret);
        };
        if matches!(kind.as_deref().and_then(|own| self.declaration(own)), Some(Item::Enum(_))) {
            return self.give(RETURNED, value, &span, is_secret);
        }
        fields.iter().enumerate().try_for_each(|(place, field)| {
            let name = self.part_name(RETURNED, &value, place);
            let own = name
                .strip_prefix("return_")
                .filter(|own| !own.starts_with(|first: char| first.is_ascii_digit()));
            validate(own.unwrap_or(&name), &span)?;
            self.give(own.unwrap_or(&name), field.clone(), &span, is_secret)
        })
    }

    /// An array gives its elements, an option its one or none, and any other value itself.
    fn give(&mut self, name: &str, value: Value<'a>, span: &Span, is_secret: bool) -> Lowering<()> {
        let (value, site) =
            (self.plain(value)?, self.scope.context.with(self.streams.links.len() as u64));
        let from = match &value {
            Value::Stream(stream)
                if !matches!(self.streams.all[*stream].from, Terminal::Host(..)) =>
            {
                self.streams.all[*stream].from.clone()
            }
            _ => {
                let is_option =
                    matches!(&value, Value::Record(Some(kind), _) if &**kind == "Option");
                let is_many = is_option
                    || value.length().is_some()
                    || matches!(value, Value::List(_) | Value::Stream(_) | Value::Iterator(_));
                let list =
                    self.as_list(&if is_many { value } else { Value::array([value]) }, site)?;
                Terminal::Port(self.list_as_output(list, name.to_owned(), span.clone())?)
            }
        };
        self.streams.links.push(Link {
            from,
            to: Terminal::Host(name.to_owned(), is_secret),
            span: span.clone(),
        });
        Ok(())
    }
}
