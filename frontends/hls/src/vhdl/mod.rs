//! Reads just enough VHDL to integrate a core: the top's ports, and the files that it needs.

mod constants;
mod lex;
mod ports;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use olympus_ir::{Source, Span};
use olympus_schema::tree;

use self::lex::{Token, starts};

pub fn is_vhdl(path: &Path) -> bool {
    tree::has_extension(path, &["vhd", "vhdl"])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Entity,
    Architecture,
    Package,
    PackageBody,
}

/// A design unit, up to the start of the next.
#[derive(Debug)]
struct Unit {
    kind: Kind,
    /// For an architecture, that of its entity.
    name: Token,
    file: usize,
    tokens: Vec<Token>,
}

/// The design units of a core's files.
#[derive(Debug)]
pub struct Library {
    units: Vec<Unit>,
    /// The names in each file.
    words: Vec<BTreeSet<String>>,
}

/// The kind of the unit that `tokens` begin with, and the place of its name.
fn head(tokens: &[Token]) -> Option<(Kind, usize)> {
    let heads: [(&[&str], _, _); 4] = [
        (&["entity", "_", "is"], Kind::Entity, 1),
        (&["architecture", "_", "of", "_", "is"], Kind::Architecture, 3),
        (&["package", "_", "is"], Kind::Package, 1),
        (&["package", "body", "_", "is"], Kind::PackageBody, 2),
    ];
    heads.into_iter().find(|(words, ..)| starts(tokens, words)).map(|(_, kind, at)| (kind, at))
}

impl Unit {
    fn declares(&self) -> bool {
        matches!(self.kind, Kind::Entity | Kind::Package)
    }

    fn tails(&self) -> impl Iterator<Item = &[Token]> {
        (0..self.tokens.len()).map(|at| &self.tokens[at..])
    }

    /// What it instantiates, as a component or as an entity of its own library.
    fn instances(&self) -> impl Iterator<Item = &Token> {
        self.tails().filter_map(|tail| {
            if starts(tail, &[":", "entity", "_", ".", "_"]) {
                return Some(&tail[4]);
            }
            let name = tail.get(1 + usize::from(starts(tail, &[":", "component"]))..)?;
            let is_mapped =
                ["port", "generic"].iter().any(|list| starts(name, &["_", list, "map"]));
            (tail[0].text == ":" && is_mapped).then(|| &name[0])
        })
    }
}

impl Library {
    pub fn new(sources: &[Arc<Source>]) -> Self {
        let mut library = Self { units: Vec::new(), words: Vec::new() };
        for (file, tokens) in sources.iter().map(lex::tokens).enumerate() {
            let heads: Vec<_> =
                (0..tokens.len()).filter_map(|at| Some((at, head(&tokens[at..])?))).collect();
            let ends = heads.iter().skip(1).map(|&(at, _)| at).chain([tokens.len()]);
            for (&(at, (kind, name)), end) in heads.iter().zip(ends) {
                let (name, tokens) = (tokens[at + name].clone(), tokens[at..end].to_vec());
                library.units.push(Unit { kind, name, file, tokens });
            }
            library.words.push(tokens.into_iter().map(|token| token.text).collect());
        }
        library
    }

    fn named(&self, kind: Kind, name: &str) -> impl Iterator<Item = &Unit> {
        self.units
            .iter()
            .filter(move |own| own.kind == kind && own.name.text.eq_ignore_ascii_case(name))
    }

    pub fn entities(&self) -> impl Iterator<Item = &str> {
        self.units.iter().filter(|own| own.kind == Kind::Entity).map(|own| own.name.as_written())
    }

    /// The entities that have ports, and that no other such entity instantiates.
    pub fn tops(&self) -> Vec<String> {
        let has_ports = |name: &str| {
            self.named(Kind::Entity, name)
                .any(|own| own.tails().any(|tail| starts(tail, &["port", "("])))
        };
        let users = self.units.iter().filter(|own| has_ports(&own.name.text));
        let used: BTreeSet<&str> =
            users.flat_map(Unit::instances).map(|name| &*name.text).collect();
        let is_top = |name: &&str| has_ports(name) && !used.contains(&*name.to_lowercase());
        self.entities().filter(is_top).map(str::to_owned).collect()
    }

    /// The files that the entity `top` needs, each after those whose units it names.
    pub fn files_of(&self, top: &str) -> Vec<usize> {
        let mut homes: HashMap<&str, Vec<usize>> = HashMap::new();
        let (declarations, bodies): (Vec<_>, Vec<_>) =
            self.units.iter().partition(|own| own.declares());
        for unit in declarations.into_iter().chain(bodies) {
            homes.entry(&unit.name.text).or_default().push(unit.file);
        }
        let (mut order, mut seen) = (Vec::new(), BTreeSet::new());
        let first = homes.get(&*top.to_lowercase()).into_iter().flatten().rev();
        // A file comes up twice: to ask for what it needs, and then to take its place.
        let mut open: Vec<(usize, bool)> = first.map(|&file| (file, false)).collect();
        while let Some((file, is_ready)) = open.pop() {
            if is_ready {
                order.push(file);
            } else if seen.insert(file) {
                open.push((file, true));
                let own = |word: &str| {
                    self.units
                        .iter()
                        .any(|unit| unit.file == file && unit.declares() && unit.name.text == word)
                };
                let named = self.words[file]
                    .iter()
                    .filter_map(|word| homes.get(&**word).filter(|_| !own(word)));
                open.extend(named.flat_map(|files| files.iter().rev()).map(|&file| (file, false)));
                // The bodies of its own units follow it.
                let own_units =
                    self.units.iter().filter(|unit| unit.file == file && unit.declares());
                let bodies = own_units.flat_map(|unit| &homes[&*unit.name.text]);
                open.splice(..0, bodies.map(|&file| (file, false)).collect::<Vec<_>>());
            }
        }
        order
    }

    /// The entities and packages that `file` declares, in lower case.
    pub fn declared_in(&self, file: usize) -> impl Iterator<Item = (&str, &Span)> {
        let own = self.units.iter().filter(move |own| own.file == file && own.declares());
        own.map(|own| (&*own.name.text, &own.name.span))
    }

    /// What `files` instantiate and no file defines, but for the parts of a vendor's library.
    pub fn missing_in(&self, files: &[usize]) -> Vec<(&str, &Span)> {
        let is_vendors = |file: usize| {
            ["unisim", "unimacro", "xpm"].iter().any(|name| self.words[file].contains(*name))
        };
        let units =
            self.units.iter().filter(|own| files.contains(&own.file) && !is_vendors(own.file));
        let missing = units
            .flat_map(Unit::instances)
            .filter(|name| self.named(Kind::Entity, &name.text).next().is_none());
        let mut seen = BTreeSet::new();
        missing
            .filter(|name| seen.insert(&name.text))
            .map(|name| (name.as_written(), &name.span))
            .collect()
    }

    /// Whether one of `files` has something that is new in VHDL-2008, and easy to see.
    pub fn needs_2008(&self, files: &[usize]) -> bool {
        let signs: [&[&str]; 4] =
            [&["process", "(", "all"], &["else", "generate"], &["?"], &["numeric_std_unsigned"]];
        let units = self.units.iter().filter(|own| files.contains(&own.file));
        units.flat_map(Unit::tails).any(|tail| signs.iter().any(|sign| starts(tail, sign)))
    }
}
