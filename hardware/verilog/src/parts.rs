//! The members and elements of constants: `'{...}` puts them together, `.name` and `[i]` pick one.

use num_bigint::BigInt;
use olympus_ir::Diagnostic;

use super::cursor::{Cursor, Path, split};
use super::expression::{self, not_constant};
use super::lex::Token;
use super::scope::{Evaluated, Scope};
use super::types::{Bounds, Parts, Type};
use super::value::{Shape, Value};

impl<'t> Scope<'_, 't> {
    /// The type of a parameter or a signal, if its declaration states one.
    pub fn type_of_name(&self, path: Path<'t>) -> Result<Option<Type<'t>>, Diagnostic> {
        let place = |scope: &Self, name: &str| {
            scope.block.declarations.iter().position(|own| own.name.name() == name)
        };
        let home = self.home(path, |scope, name| place(scope, name).is_some());
        let Some((at, home)) = home.and_then(|home| Some((place(&home, path.name.name())?, home)))
        else {
            return Ok(None);
        };
        let declared = &home.block.declarations[at];
        let stated = home.step(path.name, || home.declared_type(declared))?;
        let is_signal = !home.block.parameters.contains_key(path.name.name());
        Ok(stated.or(is_signal.then(|| Shape::BIT.into())))
    }

    /// The part of the constant `path` that `selectors` pick.
    pub fn selected(&self, path: Path<'t>, selectors: &'t [Token]) -> Evaluated {
        let value = self.value_of(path)?;
        let whole = self.type_of_name(path)?.unwrap_or(value.shape.into());
        let (lowest, part) = self.part(whole, selectors, path.name)?;
        Ok(Value::new(value.bits() >> lowest, part.shape))
    }

    /// The lowest bit and the type of what `selectors` pick from `whole`.
    pub fn part(
        &self,
        mut whole: Type<'t>,
        selectors: &'t [Token],
        at: &'t Token,
    ) -> Result<(u64, Type<'t>), Diagnostic> {
        let absent = || not_constant(at, "this has no such part");
        let (mut cursor, mut lowest) = (Cursor::new(selectors), 0);
        while cursor.peek().is_some() {
            let (bounds, element) = match (whole.parts, cursor.eat(".")) {
                (Parts::Members(mut members), true) => {
                    let name = cursor.name().ok_or_else(absent)?.name();
                    let place =
                        members.iter().position(|(own, _)| *own == name).ok_or_else(absent)?;
                    lowest += members[place + 1..]
                        .iter()
                        .map(|(_, own)| u64::from(own.shape.width))
                        .sum::<u64>();
                    whole = members.swap_remove(place).1;
                    continue;
                }
                (_, true) => return Err(absent()),
                (Parts::Elements(bounds, element), _) => (bounds, *element),
                _ => {
                    (Bounds { left: i64::from(whole.shape.width) - 1, right: 0 }, Shape::BIT.into())
                }
            };
            let (first, last) = self.ends(cursor.group("[").ok_or_else(absent)?, at)?;
            let picked = Bounds { left: first, right: last.unwrap_or(first) };
            let inside = bounds.left.min(bounds.right)..=bounds.left.max(bounds.right);
            if !inside.contains(&picked.left) || !inside.contains(&picked.right) {
                return Err(absent());
            }
            lowest += picked.right.abs_diff(bounds.right) * u64::from(element.shape.width);
            let slice = Shape::unsigned(picked.length() as u32 * element.shape.width);
            whole = if last.is_some() { slice.into() } else { element };
        }
        Ok((lowest, whole))
    }

    /// What a constant of type `target` holds once `written`, which may be a pattern, is assigned.
    pub fn filled(&self, target: &Type<'t>, written: &'t [Token], owner: &'t Token) -> Evaluated {
        let mut cursor = Cursor::new(written);
        let Some(pattern) = cursor.eat("'").then(|| cursor.group("{")).flatten() else {
            return self.assigned(&expression::parse(written, owner)?, target.shape);
        };
        let parts: Vec<(&str, &Type)> = match &target.parts {
            Parts::Members(members) => members.iter().map(|(name, own)| (*name, own)).collect(),
            Parts::Elements(bounds, element) => vec![("", &**element); bounds.length() as usize],
            Parts::Bits => return Err(not_constant(owner, "this has no parts")),
        };
        let items = split(pattern, ",");
        let keyed = |key: &str| {
            items.iter().find_map(|item| match item {
                [name, colon, value @ ..] if colon.is(":") && name.name() == key => Some(value),
                _ => None,
            })
        };
        let has_keys = items.iter().any(|item| item.get(1).is_some_and(|second| second.is(":")));
        let is_by_place = !has_keys && items.len() == parts.len();
        let is_known = |item: &&[Token]| {
            item.first().is_some_and(|key| {
                key.is("default") || parts.iter().any(|(name, _)| key.name() == *name)
            })
        };
        let unsupported = || not_constant(owner, "this pattern is not supported");
        if !is_by_place && !items.iter().all(is_known) {
            return Err(unsupported());
        }
        let mut number = BigInt::ZERO;
        for (place, (name, part)) in parts.iter().enumerate() {
            let item = if is_by_place {
                Some(items[place])
            } else {
                keyed(name).or_else(|| keyed("default"))
            };
            let item = item.ok_or_else(unsupported)?;
            let value = self.step(owner, || self.filled(part, item, owner))?;
            // A default goes to each element of a part, so only zero means the same for the whole.
            let is_default = !is_by_place && keyed(name).is_none();
            if is_default
                && value.is_true()
                && !matches!(part.parts, Parts::Bits)
                && !is_vector(part)
            {
                return Err(unsupported());
            }
            number = (number << part.shape.width) | value.bits();
        }
        Ok(Value::new(number, target.shape))
    }
}

fn is_vector(own: &Type) -> bool {
    matches!(&own.parts, Parts::Elements(_, element) if element.shape.width == 1)
}
