//! Patterns: whether a place fits one, and the variables that this binds.

use olympus_dataflow::Net;
use syn::Pat;

use super::comparisons::Relation;
use super::names::position;
use super::value::{Place, Slice, Step, Value};
use super::{Lowerer, Lowering};

/// `None` if the place has no value for what the pattern binds.
type Fits = Lowering<Option<Net>>;

/// The place of each of `patterns` among `count` parts. A `..` stands for those between.
fn spread<'p>(patterns: impl IntoIterator<Item = &'p Pat>, count: usize) -> Vec<(usize, &'p Pat)> {
    let all: Vec<&Pat> = patterns.into_iter().collect();
    let rest = all.iter().position(|own| is_rest(own)).unwrap_or(all.len());
    let place = |at: usize| if at <= rest { at } else { (count + at).saturating_sub(all.len()) };
    all.iter().enumerate().map(|(at, &own)| (place(at), own)).collect()
}

fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(own) => own.subpat.as_ref().is_some_and(|(_, inner)| is_rest(inner)),
        _ => matches!(pattern, Pat::Rest(_)),
    }
}

impl<'a> Lowerer<'a, '_> {
    /// For a pattern that every value fits.
    pub(super) fn bind_pattern(&mut self, pattern: &'a Pat, value: Value<'a>) -> Lowering<()> {
        match pattern {
            Pat::Ident(own) if own.by_ref.is_none() && own.subpat.is_none() => {
                self.bind(&own.ident, value)
            }
            Pat::Type(typed) => {
                let value = self.resolve(&typed.ty).and_then(|kind| self.conform(value, &kind))?;
                self.bind_pattern(&typed.pat, value)?;
            }
            _ => {
                let place = self.temporary(value);
                self.pattern(pattern, place, false)?;
            }
        }
        Ok(())
    }

    /// Behind a mutable reference, names bind references too.
    pub(super) fn pattern(&mut self, pattern: &'a Pat, place: Place, is_borrowed: bool) -> Fits {
        self.located(pattern, |this| this.fits(pattern, place, is_borrowed))
    }

    fn fits(&mut self, pattern: &'a Pat, place: Place, is_borrowed: bool) -> Fits {
        let always = Some(self.constant(1));
        let is_inner_borrowed = is_borrowed || matches!(self.peek(&place), Value::Ref(_, true));
        let inner = self.followed(place.clone())?;
        match pattern {
            Pat::Wild(_) | Pat::Rest(_) => Ok(always),
            Pat::Paren(own) => self.pattern(&own.pat, place, is_borrowed),
            Pat::Type(own) => self.pattern(&own.pat, place, is_borrowed),
            Pat::Reference(own) => self.pattern(&own.pat, inner, false),
            Pat::Ident(own) => {
                let name = own.ident.to_string();
                if let Some(fits) = self.fits_name(None, &name, &inner)? {
                    return Ok(Some(fits));
                }
                let value = match own.by_ref {
                    Some(_) => self.borrow(place.clone(), own.mutability.is_some())?,
                    None if is_borrowed && own.mutability.is_none() => {
                        self.borrow(place.clone(), true)?
                    }
                    None => self.read(&place)?,
                };
                self.bind(&own.ident, value);
                own.subpat
                    .as_ref()
                    .map_or(Ok(always), |(_, sub)| self.pattern(sub, place, is_borrowed))
            }
            Pat::Path(own) => {
                let (owner, name) = self.segments(&own.path)?;
                let fits = self.fits_name(owner.as_deref(), &name, &inner)?;
                fits.map(Some).ok_or_else(|| self.invalid(format!("cannot find `{name}`")))
            }
            Pat::Lit(own) => {
                let (value, wanted) = (self.read(&inner)?, self.literal(&own.lit)?);
                self.relate(Relation::Equal, value, wanted).map(Some)
            }
            Pat::Range(own) => {
                let (value, mut bits) = (self.read(&inner)?, Vec::new());
                if let Some(start) = &own.start {
                    bits.push(
                        self.expression(start).and_then(|start| {
                            self.relate(Relation::AtMost, start, value.clone())
                        })?,
                    );
                }
                if let Some(end) = &own.end {
                    let relation = if let syn::RangeLimits::Closed(_) = own.limits {
                        Relation::AtMost
                    } else {
                        Relation::Less
                    };
                    bits.push(
                        self.expression(end).and_then(|end| self.relate(relation, value, end))?,
                    );
                }
                Ok(Some(self.stage.flow.all(bits)))
            }
            Pat::Or(own) => self.fits_any(own, &place, is_borrowed),
            Pat::Tuple(own) => {
                let count = if let Value::Record(_, fields) = self.peek(&inner) {
                    fields.len()
                } else {
                    own.elems.len()
                };
                self.fits_fields(spread(&own.elems, count), &inner, is_inner_borrowed)
            }
            Pat::TupleStruct(own) => {
                self.fits_record(&own.path, inner, is_inner_borrowed, |fields| {
                    Some(spread(&own.elems, fields.len()))
                })
            }
            Pat::Struct(own) => self.fits_record(&own.path, inner, is_inner_borrowed, |fields| {
                own.fields
                    .iter()
                    .map(|field| Some((position(fields, &field.member)?, &*field.pat)))
                    .collect()
            }),
            Pat::Slice(own) => self.fits_elements(own, &inner, is_inner_borrowed),
            _ => {
                Err(self.refuse("a program cannot use this kind of pattern", "compare in a guard"))
            }
        }
    }

    /// For a constant, or a variant without fields; `None` if `name` is neither.
    fn fits_name(
        &mut self,
        owner: Option<&str>,
        name: &str,
        place: &Place,
    ) -> Lowering<Option<Net>> {
        if let Some(wanted) = self.named_constant(owner, name)? {
            return self
                .read(place)
                .and_then(|value| self.relate(Relation::Equal, value, wanted))
                .map(Some);
        }
        // Several enums may have a variant of this name, and the value says which is meant.
        let held = if let Value::Record(name, _) = self.peek(place) { name } else { None };
        let constructor = self.constructor(owner.or(held.as_deref()), name);
        let variant =
            constructor.filter(|own| own.fields.is_empty() && (owner.is_some() || held.is_some()));
        variant
            .and_then(|own| own.variant)
            .map(|variant| self.holds_variant(place, variant))
            .transpose()
    }

    fn holds_variant(&mut self, place: &Place, variant: usize) -> Lowering<Net> {
        let (tag, wanted) =
            (self.read(&place.then(Step::Field(0)))?, self.constant(variant as u128));
        let (tag, _) = self.scalar(tag)?;
        Ok(self.stage.flow.equal(tag, wanted))
    }

    fn fits_record(
        &mut self,
        path: &'a syn::Path,
        place: Place,
        is_borrowed: bool,
        parts: impl FnOnce(&syn::Fields) -> Option<Vec<(usize, &'a Pat)>>,
    ) -> Fits {
        let (owner, name) = self.segments(path)?;
        let held = if let Value::Record(name, _) = self.peek(&place) { name } else { None };
        let constructor = self
            .constructor(owner.as_deref().or(held.as_deref()), &name)
            .or_else(|| self.constructor(owner.as_deref(), &name));
        let constructor =
            constructor.ok_or_else(|| self.invalid(format!("cannot find `{name}`")))?;
        let parts =
            parts(constructor.fields).ok_or_else(|| self.invalid("there is no such field"))?;
        let Some(variant) = constructor.variant else {
            return self.fits_fields(parts, &place, is_borrowed);
        };
        let (is_held, payload) =
            (self.holds_variant(&place, variant)?, place.then(Step::Field(1 + variant)));
        if self.peek(&payload) == Value::Undefined && !constructor.fields.is_empty() {
            // The names must exist for what follows a `let ... else`.
            return self.fits_fields(parts, &payload, false).map(|_| None);
        }
        Ok(self
            .fits_fields(parts, &payload, is_borrowed)?
            .map(|fits| self.stage.flow.and(is_held, fits)))
    }

    fn fits_fields(
        &mut self,
        parts: Vec<(usize, &'a Pat)>,
        place: &Place,
        is_borrowed: bool,
    ) -> Fits {
        let each = parts
            .into_iter()
            .map(|(at, own)| self.pattern(own, place.then(Step::Field(at)), is_borrowed));
        let each: Vec<Option<Net>> = each.collect::<Lowering<_>>()?;
        Ok(each.into_iter().collect::<Option<Vec<_>>>().map(|bits| self.stage.flow.all(bits)))
    }

    fn fits_elements(
        &mut self,
        pattern: &'a syn::PatSlice,
        place: &Place,
        is_borrowed: bool,
    ) -> Fits {
        let length = self.peek(place).length();
        let length = length.ok_or_else(|| {
            self.refuse("only an array fits this pattern", "take `windows` of a stream")
        })?;
        let fixed = pattern.elems.iter().filter(|own| !is_rest(own)).count();
        if fixed > length || (fixed == pattern.elems.len() && fixed < length) {
            return Ok(None);
        }
        let mut bits = Vec::new();
        for (at, own) in spread(&pattern.elems, length) {
            let part = if is_rest(own) {
                let (start, length) = (self.constant(at as u128), length - fixed);
                let whole = match self.peek(place) {
                    Value::Slice(slice) => Slice {
                        start: self.stage.flow.make(
                            olympus_dataflow::Op::Add,
                            &[slice.start, start],
                            64,
                        ),
                        length,
                        ..Slice::clone(&slice)
                    },
                    _ => Slice { place: place.clone(), start, length, is_mutable: is_borrowed },
                };
                let rest = Value::Slice(whole.into());
                let rest = if is_borrowed { rest } else { self.spelt_out(rest)? };
                self.temporary(rest)
            } else {
                self.element(place, at)?
            };
            bits.push(self.pattern(own, part, is_borrowed)?);
        }
        Ok(bits.into_iter().collect::<Option<Vec<_>>>().map(|bits| self.stage.flow.all(bits)))
    }

    fn fits_any(&mut self, cases: &'a syn::PatOr, place: &Place, is_borrowed: bool) -> Fits {
        let mut all: Option<(Net, Vec<(&syn::Ident, usize)>)> = None;
        let outer = self.scope.clone();
        for case in cases.cases.iter().rev() {
            self.scope = outer.clone();
            let Some(fits) = self.pattern(case, place.clone(), is_borrowed)? else { continue };
            let (later, bound) = all.unwrap_or((fits, Vec::new()));
            for (name, other) in bound {
                let own = self
                    .scope
                    .find(name)
                    .ok_or_else(|| self.invalid(format!("`{name}` is not bound in all cases")))?;
                let [own_value, other] = [own, other].map(|at| self.variables[at].value.clone());
                self.variables[own].value = self.select(fits, &own_value, &other)?;
            }
            all = Some((self.stage.flow.or(fits, later), self.scope.since(&outer)));
        }
        self.scope = outer;
        Ok(all.map(|(fits, bound)| {
            bound.into_iter().for_each(|(name, variable)| self.scope.bind(name, variable));
            fits
        }))
    }
}
