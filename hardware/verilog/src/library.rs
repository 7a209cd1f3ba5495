//! What the files of a design declare at their top level. A module is outlined when first needed.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use olympus_ir::{Diagnostic, Diagnostics};

use super::cursor::Cursor;
use super::expanded::Expanded;
use super::lex::{Kind, Token};
use super::module::Module;
use super::statement::Block;
use super::syntax_error;

const END_OF_PACKAGE: &str = "endpackage";

struct Entry<'t> {
    name: &'t Token,
    tokens: &'t [Token],
    outline: OnceCell<Result<Module<'t>, Diagnostic>>,
}

/// The names that one file makes known to the others.
#[derive(Default)]
pub struct Declared<'t> {
    /// All that can be instantiated, from any file in any order.
    pub modules: Vec<&'t Token>,
    /// Packages, and what stands outside any module. Only later files of a compilation see them.
    pub ordered: Vec<&'t Token>,
    /// Whether anything at all stands outside modules.
    pub has_more: bool,
}

#[derive(Default)]
pub struct Library<'t> {
    modules: BTreeMap<&'t str, Entry<'t>>,
    packages: BTreeMap<&'t str, (&'t Token, Block<'t>)>,
    /// What stands outside modules and packages, in all files.
    pub unit: Block<'t>,
    pub files: Vec<Declared<'t>>,
}

impl<'t> Library<'t> {
    pub fn index(files: &'t [Expanded]) -> Result<Self, Diagnostics> {
        let (mut library, mut errors) = (Self::default(), Diagnostics::default());
        let mut imports = Vec::new();
        for file in files {
            let mut outside = Block::default();
            let added = library.add(&file.tokens, &mut outside, &mut errors);
            library.files.push(errors.recover(added).unwrap_or_default());
            imports.push(outside.imports);
        }
        // What a file imports outside its modules, every later file sees as well.
        for (file, imports) in library.files.iter_mut().zip(imports) {
            for (package, item) in imports {
                let names = library
                    .packages
                    .get(package.name())
                    .into_iter()
                    .flat_map(|(_, own)| own.names());
                file.ordered
                    .extend(names.filter(|name| item.is("*") || item.name() == name.name()));
            }
        }
        errors.into_result().map(|_| library)
    }

    /// Adds the `tokens` of a file. What stands outside its modules goes to `outside` too.
    fn add(
        &mut self,
        tokens: &'t [Token],
        outside: &mut Block<'t>,
        errors: &mut Diagnostics,
    ) -> Result<Declared<'t>, Diagnostic> {
        let (mut declared, mut cursor) = (Declared::default(), Cursor::new(tokens));
        loop {
            let between = cursor.until(|token| end_of_unit(token).is_some());
            if let Some(first) = between.first().filter(|first| first.kind != Kind::End) {
                check_outside(first)?;
                outside.read(between)?;
                self.unit.read(between)?;
                declared.has_more = true;
            }
            let Some((end, keyword)) =
                cursor.advance().and_then(|own| end_of_unit(own).zip(Some(own)))
            else {
                declared.ordered.extend(outside.names());
                return Ok(declared);
            };
            let _ = cursor.eat("automatic") || cursor.eat("static");
            let name = cursor.name().ok_or_else(|| syntax_error(keyword, "a name must follow"))?;
            let tokens = cursor.until(|token| token.is(end) || token.is("module"));
            if !cursor.eat(end) {
                let message =
                    format!("`{}` has no `{end}`, or a bracket in it is open", name.name());
                return Err(syntax_error(name, message));
            }
            if cursor.eat(":") {
                cursor.name();
            }
            while cursor.eat(";") {}
            let first = if end == END_OF_PACKAGE {
                let mut block = Block::default();
                block.read(tokens)?;
                declared.ordered.push(name);
                declared.has_more = true;
                self.packages.insert(name.name(), (name, block)).map(|(first, _)| first)
            } else {
                declared.modules.push(name);
                let entry = Entry { name, tokens, outline: OnceCell::new() };
                self.modules.insert(name.name(), entry).map(|first| first.name)
            };
            errors.0.extend(first.map(|first| defined_twice(keyword, name, first)));
        }
    }

    pub fn module(&self, name: &str) -> Result<Option<&Module<'t>>, Diagnostic> {
        let Some(entry) = self.modules.get(name) else { return Ok(None) };
        let outline = entry.outline.get_or_init(|| Module::outline(entry.name, entry.tokens));
        outline.as_ref().map(Some).map_err(Clone::clone)
    }

    pub fn module_names(&self) -> impl Iterator<Item = &'t str> {
        self.modules.keys().copied()
    }

    pub fn package(&self, name: &str) -> Option<&Block<'t>> {
        self.packages.get(name).map(|(_, block)| block)
    }
}

/// The word that ends what `keyword` opens, if that is a module, a package or the like.
pub fn end_of_unit(keyword: &Token) -> Option<&'static str> {
    Some(match keyword.text() {
        "module" | "macromodule" => "endmodule",
        "primitive" => "endprimitive",
        "interface" => "endinterface",
        "program" => "endprogram",
        "package" => END_OF_PACKAGE,
        _ => return None,
    })
}

fn check_outside(first: &Token) -> Result<(), Diagnostic> {
    let word = first.text();
    if word.starts_with("always") || ["assign", "initial", "generate"].contains(&word) {
        return Err(Diagnostic::error("verilog", format!("this `{word}` is in no module"))
            .at(&first.span, "")
            .help("no source includes this file; take it out of `sources`"));
    }
    Ok(())
}

fn defined_twice(keyword: &Token, second: &Token, first: &Token) -> Diagnostic {
    let message = format!("the {} `{}` is defined twice", keyword.text(), first.name());
    Diagnostic::error("duplicate-module", message)
        .at(&second.span, "again here")
        .at(&first.span, "first here")
        .help("list only one of the files in `sources`")
}
