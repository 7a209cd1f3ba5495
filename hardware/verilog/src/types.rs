//! Data types: vectors, arrays, enumerations, structs, and the names that `typedef` gives them.

use olympus_ir::Diagnostic;

use super::cursor::{Cursor, Path, split};
use super::declaration::{self, Class, Declaration};
use super::expression::{self, Expression, not_constant};
use super::lex::Token;
use super::scope::{Evaluated, Scope};
use super::value::{self, MAX_BITS, Shape};

/// The ends of `[left:right]`. The right one holds the lowest bits.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub left: i64,
    pub right: i64,
}

impl Bounds {
    pub fn length(self) -> u64 {
        self.left.abs_diff(self.right) + 1
    }
}

/// An unpacked array is taken as packed, which gives a constant the same elements.
#[derive(Clone)]
pub struct Type<'t> {
    pub shape: Shape,
    pub parts: Parts<'t>,
}

#[derive(Clone)]
pub enum Parts<'t> {
    /// Only bits, from 0 up.
    Bits,
    Elements(Bounds, Box<Type<'t>>),
    /// The highest first.
    Members(Vec<(&'t str, Type<'t>)>),
}

impl From<Shape> for Type<'_> {
    fn from(shape: Shape) -> Self {
        Self { shape, parts: Parts::Bits }
    }
}

fn too_wide(at: &Token) -> Diagnostic {
    not_constant(at, format!("this is wider than {MAX_BITS} bits"))
}

impl<'t> Scope<'_, 't> {
    /// The shape that a declaration states, if it states a width.
    pub fn declared_shape(&self, declared: &Declaration<'t>) -> Result<Option<Shape>, Diagnostic> {
        Ok(self.declared_type(declared)?.map(|stated| stated.shape))
    }

    pub fn declared_type(
        &self,
        declared: &Declaration<'t>,
    ) -> Result<Option<Type<'t>>, Diagnostic> {
        let element = self.stated_type(declared.data_type)?;
        self.array_of(element, &Cursor::new(declared.dimensions).dimensions(), declared.name)
    }

    /// The type that `tokens` spell; a bit if they state no width.
    pub fn type_of(&self, tokens: &'t [Token]) -> Result<Type<'t>, Diagnostic> {
        Ok(self.stated_type(tokens)?.unwrap_or(Shape::BIT.into()))
    }

    /// The type that `tokens` spell, if they state a width.
    pub fn stated_type(&self, tokens: &'t [Token]) -> Result<Option<Type<'t>>, Diagnostic> {
        let (mut cursor, mut stated, mut signed) = (Cursor::new(tokens), None, None);
        while let Some(token) = cursor.peek() {
            if token.is("[") {
                stated = self.array_of(stated, &cursor.dimensions(), token)?;
                continue;
            }
            let unknown = || not_constant(token, "the width of this type is not known");
            let path = cursor.path().ok_or_else(unknown)?;
            match token.text() {
                "wire" | "reg" | "tri" | "uwire" | "var" | "const" | "string" => {}
                "signed" | "unsigned" => signed = Some(token.is("signed")),
                "logic" | "bit" => stated = Some(Shape::BIT.into()),
                "byte" => stated = Some(Shape::signed(8).into()),
                "shortint" => stated = Some(Shape::signed(16).into()),
                "int" | "integer" => stated = Some(Shape::INTEGER.into()),
                "longint" => stated = Some(Shape::signed(64).into()),
                "enum" => {
                    let base =
                        self.step(token, || self.stated_type(cursor.until(|next| next.is("{"))))?;
                    stated = base.or(Some(Shape::INTEGER.into()));
                    cursor.group("{");
                }
                "struct" | "union" => {
                    if !cursor.eat("packed") {
                        return Err(not_constant(token, "this is not packed"));
                    }
                    signed =
                        Some(cursor.until(|next| next.is("{")).iter().any(|own| own.is("signed")));
                    let members = cursor.group("{").unwrap_or_default();
                    stated = Some(self.step(token, || self.structure(token, members))?);
                }
                _ => stated = Some(self.named_type(path).ok_or_else(unknown)??),
            }
        }
        Ok(stated.map(|own: Type| Type {
            shape: Shape { signed: signed.unwrap_or(own.shape.signed), ..own.shape },
            ..own
        }))
    }

    fn structure(&self, keyword: &'t Token, inside: &'t [Token]) -> Result<Type<'t>, Diagnostic> {
        let mut members = Vec::new();
        for member in
            split(inside, ";").into_iter().flat_map(|own| declaration::list(own, Class::Variable))
        {
            members.push((member.name.name(), self.type_of(member.data_type)?));
        }
        let widths = members.iter().map(|(_, member)| u64::from(member.shape.width));
        let (width, parts) = match keyword.is("union") {
            true => (widths.max().unwrap_or(0), Parts::Bits),
            false => (widths.sum(), Parts::Members(members)),
        };
        Ok(Type {
            shape: Shape::unsigned(value::width(width).ok_or_else(|| too_wide(keyword))?),
            parts,
        })
    }

    /// `None` if `path` is no type.
    fn named_type(&self, path: Path<'t>) -> Option<Result<Type<'t>, Diagnostic>> {
        let home = self.home(path, |Scope { block, .. }, name| {
            block.types.contains_key(name) || block.parameters.contains_key(name)
        })?;
        let name = path.name.name();
        let parameter = home.block.parameters.get(name);
        if parameter.is_some_and(|parameter| !parameter.is_type()) {
            return None;
        }
        Some(home.step(path.name, || match (parameter, home.overrides.get(name)) {
            (None, _) => {
                Ok(home.declared_type(&home.block.types[name])?.unwrap_or(Shape::BIT.into()))
            }
            (Some(_), Some(zero)) => Ok(zero.clone()?.shape.into()),
            (Some(parameter), None) => home.type_of(parameter.value.unwrap_or_default()),
        }))
    }

    fn array_of(
        &self,
        mut element: Option<Type<'t>>,
        dimensions: &[&'t [Token]],
        at: &'t Token,
    ) -> Result<Option<Type<'t>>, Diagnostic> {
        if dimensions.len() > MAX_BITS.ilog2() as usize {
            return Err(too_wide(at));
        }
        for range in dimensions.iter().rev() {
            let (bounds, inner) = (self.bounds(range, at)?, element.unwrap_or(Shape::BIT.into()));
            let width = bounds
                .length()
                .checked_mul(inner.shape.width.into())
                .and_then(|bits| self.vector_width(bits));
            let shape = Shape::unsigned(width.ok_or_else(|| too_wide(at))?);
            element = Some(Type { shape, parts: Parts::Elements(bounds, inner.into()) });
        }
        Ok(element)
    }

    /// What stands in the brackets of a declaration: `left:right`, or a size.
    pub fn bounds(&self, range: &'t [Token], at: &'t Token) -> Result<Bounds, Diagnostic> {
        Ok(match self.ends(range, at)? {
            (left, Some(right)) => Bounds { left, right },
            (size, None) => Bounds { left: 0, right: size - 1 },
        })
    }

    /// The number before the colon of `range`, and the one after it if there is one.
    pub fn ends(
        &self,
        range: &'t [Token],
        at: &'t Token,
    ) -> Result<(i64, Option<i64>), Diagnostic> {
        // The colon of the range is the first that no `?` has claimed.
        let (mut length, mut choices) = (0, 0);
        for (colons, part) in split(range, ":").into_iter().enumerate() {
            length += part.len() + 1;
            choices += split(part, "?").len().saturating_sub(1);
            if choices == colons {
                break;
            }
        }
        let (left, right) = range.split_at(length.saturating_sub(1).min(range.len()));
        let number = |tokens| {
            let number = i32::try_from(self.constant(tokens, at)?.number);
            number.map(i64::from).map_err(|_| too_wide(at))
        };
        Ok((number(left)?, right.get(1..).map(number).transpose()?))
    }

    /// Whether `tokens` spell a type, and not a value.
    fn is_type(&self, tokens: &'t [Token]) -> bool {
        const KEYWORDS: [&str; 11] = [
            "bit", "byte", "enum", "int", "integer", "logic", "longint", "reg", "shortint",
            "struct", "union",
        ];
        let path = Cursor::new(tokens).path();
        path.is_some_and(|path| {
            KEYWORDS.contains(&path.name.text()) || self.named_type(path).is_some()
        })
    }

    /// `$bits` of a type, of a signal or of a constant.
    pub fn bits_of(&self, operand: &'t [Token], owner: &'t Token) -> Result<u32, Diagnostic> {
        if self.is_type(operand) {
            return Ok(self.type_of(operand)?.shape.width);
        }
        let expression = expression::parse(operand, owner)?;
        if let expression::Form::Name(path, selectors) = expression.form
            && let Some(declared) = self.type_of_name(path)?
        {
            return Ok(self.part(declared, selectors, owner)?.1.shape.width);
        }
        Ok(self.shape(&expression)?.width)
    }

    /// `target'(value)`.
    pub fn cast(&self, target: &'t [Token], value: &Expression<'t>, at: &'t Token) -> Evaluated {
        let own = self.shape(value)?;
        let shape = match target {
            [sign] if sign.is("signed") || sign.is("unsigned") => {
                Shape { signed: sign.is("signed"), ..own }
            }
            _ if self.is_type(target) => self.type_of(target)?.shape,
            _ => {
                let width = value::width(self.constant(target, at)?.number);
                Shape { width: width.ok_or_else(|| too_wide(at))?, ..own }
            }
        };
        self.assigned(value, shape)
    }
}
