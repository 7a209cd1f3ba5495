//! Follows the value of a signal through assignments and instances, by names alone.
//!
//! Every name on the right of an assignment feeds the name on its left, whatever the conditions and
//! parameters are. So it finds all that the value can reach, and perhaps more.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::Design;
use super::cursor::{Cursor, nesting, split};
use super::lex::Token;
use super::library::Library;

/// Generated cores are far less deep. It also ends a module that instantiates itself.
const DEEPEST: u32 = 32;

/// One connection of an instance.
#[derive(Clone, Copy)]
struct Connection<'t> {
    module: &'t str,
    instance: &'t str,
    port: &'t str,
    signal: &'t str,
}

#[derive(Default)]
struct Wiring<'t> {
    feeds: HashMap<&'t str, Vec<&'t str>>,
    by_signal: HashMap<&'t str, Vec<Connection<'t>>>,
    by_instance: HashMap<&'t str, Vec<Connection<'t>>>,
}

type Signals<'t> = Rc<BTreeSet<&'t str>>;

struct Tracer<'t, 'a> {
    library: &'a Library<'t>,
    is_end: &'a dyn Fn(&str) -> bool,
    wirings: HashMap<&'t str, Rc<Wiring<'t>>>,
    reached: HashMap<(&'t str, &'t str), Signals<'t>>,
}

impl Design {
    /// For each of `signals` of the module `top`, the instances in `top` and their ports that it
    /// can reach. Only instances of modules that pass `is_end` count, and they pass nothing on.
    pub fn reached_ports(
        &self,
        top: &str,
        signals: &[&str],
        is_end: &dyn Fn(&str) -> bool,
    ) -> Option<Vec<BTreeSet<(String, String)>>> {
        let library = Library::index(&self.files).ok()?;
        let top = library.module_names().find(|name| *name == top)?;
        let mut tracer =
            Tracer { library: &library, is_end, wirings: HashMap::new(), reached: HashMap::new() };
        let wiring = tracer.wiring(top)?;
        let ends = |signal: &&str| {
            let known =
                wiring.feeds.keys().chain(wiring.by_signal.keys()).find(|own| *own == signal);
            let Some(&signal) = known else { return Some(BTreeSet::new()) };
            let reached = tracer.reach(top, signal, 0)?;
            let all = reached.iter().filter_map(|signal| wiring.by_signal.get(signal)).flatten();
            let ends = all.filter(|connection| is_end(connection.module));
            Some(ends.map(|end| (end.instance.to_owned(), end.port.to_owned())).collect())
        };
        signals.iter().map(ends).collect()
    }
}

impl<'t> Tracer<'t, '_> {
    /// The signals of `module` that its signal `start` can reach. `None` if that cannot be told.
    fn reach(&mut self, module: &'t str, start: &'t str, depth: u32) -> Option<Signals<'t>> {
        if let Some(known) = self.reached.get(&(module, start)) {
            return Some(Rc::clone(known));
        }
        let wiring = self.wiring(module).filter(|_| depth < DEEPEST)?;
        let (mut reached, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(signal) = open.pop() {
            if !reached.insert(signal) {
                continue;
            }
            open.extend(wiring.feeds.get(signal).into_iter().flatten());
            for entry in wiring.by_signal.get(signal).into_iter().flatten() {
                if !(self.is_end)(entry.module) {
                    let inside = self.reach(entry.module, entry.port, depth + 1)?;
                    let exits = wiring.by_instance[entry.instance].iter();
                    open.extend(
                        exits.filter(|own| inside.contains(own.port)).map(|own| own.signal),
                    );
                }
            }
        }
        Some(Rc::clone(self.reached.entry((module, start)).or_insert(Rc::new(reached))))
    }

    fn wiring(&mut self, module: &'t str) -> Option<Rc<Wiring<'t>>> {
        if !self.wirings.contains_key(module) {
            let tokens = self.library.module(module).ok()??.tokens;
            let mut wiring = Wiring::default();
            for statement in tokens.split(|token| token.is(";")) {
                wiring.add_assignment(statement);
                wiring.add_instance(statement, self.library)?;
            }
            self.wirings.insert(module, Rc::new(wiring));
        }
        self.wirings.get(module).cloned()
    }
}

fn names(tokens: &[Token]) -> impl Iterator<Item = &str> {
    tokens.iter().filter(|token| token.is_name()).map(Token::name)
}

impl<'t> Wiring<'t> {
    /// `statement` may begin with the heads of the blocks around it.
    fn add_assignment(&mut self, statement: &'t [Token]) {
        let (mut depth, mut targets) = (0, Vec::new());
        // The head of a `for` loop leaves a bracket open in one piece, and closes it in another.
        for (at, token) in statement.iter().enumerate() {
            if depth == 0 && (token.is("=") || token.is("<=")) && !targets.is_empty() {
                for source in names(&statement[at + 1..]) {
                    self.feeds.entry(source).or_default().extend(&targets);
                }
            } else if depth == 0 && token.is("{") {
                targets =
                    names(Cursor::new(&statement[at..]).group("{").unwrap_or_default()).collect();
            } else if depth == 0 && token.is_name() {
                targets = vec![token.name()];
            }
            depth = (depth + nesting(token)).max(0);
        }
    }

    /// `None` for an instance that is connected by position.
    fn add_instance(&mut self, statement: &'t [Token], library: &Library<'t>) -> Option<()> {
        let is_module = |token: &Token| library.module(token.name()).is_ok_and(|own| own.is_some());
        for at in (0..statement.len()).filter(|&at| is_module(&statement[at])) {
            let mut cursor = Cursor::new(&statement[at + 1..]);
            if cursor.eat("#") {
                cursor.group("(");
            }
            let Some((instance, list)) = cursor.name().zip(cursor.group("(")) else { continue };
            let (module, instance) = (statement[at].name(), instance.name());
            for entry in split(list, ",").into_iter().filter(|entry| !entry.is_empty()) {
                let [_, port, signals @ ..] = entry else { return None };
                entry[0].is(".").then_some(())?;
                for signal in names(signals) {
                    let connection = Connection { module, instance, port: port.name(), signal };
                    self.by_signal.entry(signal).or_default().push(connection);
                    self.by_instance.entry(instance).or_default().push(connection);
                }
            }
            break;
        }
        Some(())
    }
}
