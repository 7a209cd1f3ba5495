//! Macros, conditional text and included files.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Source, Span};

use super::cursor::nesting;
use super::expanded::{Expanded, Mark, Settings, Writer, origin};
use super::lex::{self, Kind, Token};
use super::macros::Macro;
use super::{limit_error, syntax_error};

/// How deeply macros and included files may nest.
const MAX_DEPTH: usize = 64;
/// How many tokens they may add to a design.
const MAX_ADDED_TOKENS: usize = 2_000_000;
const SYNTHESIS: &str = "SYNTHESIS";

/// Finds the files that `include` names.
pub trait Includes {
    /// The file `name`, which is asked for at `place`.
    fn open(&mut self, name: &str, place: &Span) -> Result<Arc<Source>, Diagnostic>;
}

/// For text that must stand alone.
#[derive(Debug)]
pub struct NoIncludes;

impl Includes for NoIncludes {
    fn open(&mut self, name: &str, place: &Span) -> Result<Arc<Source>, Diagnostic> {
        Err(Diagnostic::error("missing-include", format!("`{name}` cannot be included here"))
            .at(place, ""))
    }
}

/// Which parts of the text count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// `SYNTHESIS` is defined, and `translate_off` is obeyed.
    Synthesis,
    /// Only `translate_off` is obeyed.
    Models,
    /// Neither.
    Simulation,
}

/// An `ifdef` that is still open.
struct Condition {
    opened: Token,
    /// The macro that it last tested.
    tested: String,
    active: bool,
    /// No later branch may be taken.
    settled: bool,
    /// Where the branch starts.
    mark: Mark,
}

pub struct Preprocessor<'a> {
    includes: &'a mut dyn Includes,
    view: View,
    pub macros: HashMap<String, Rc<Macro>>,
    /// The macros that have decided whether some code is there.
    pub guards: HashSet<String>,
    settings: Settings,
    /// Every file that has been included.
    pub included: Vec<Arc<Source>>,
    /// The memories that only simulators load, each as the `$readmemh` or `$readmemb` names it.
    pub preloaded: Vec<Token>,
    added_tokens: usize,
    run: Run,
}

/// What starts anew with each source.
#[derive(Default)]
struct Run {
    /// The tokens still to read, last first, each with the depth of the expansion that made it.
    pending: Vec<(Token, usize)>,
    conditions: Vec<Condition>,
    is_translated_off: bool,
    /// An `include` that waits for its file's name.
    include: Option<(Token, usize)>,
    /// Where each included file that is being read starts.
    open_files: Vec<Mark>,
    /// Where a macro's `` `" `` opened a string.
    quote: Option<Mark>,
    out: Writer,
}

impl<'a> Preprocessor<'a> {
    pub fn new(view: View, includes: &'a mut dyn Includes) -> Self {
        let predefined =
            (view == View::Synthesis).then(|| (SYNTHESIS.into(), Macro::new(&[]).into()));
        Self {
            includes,
            view,
            macros: predefined.into_iter().collect(),
            guards: HashSet::new(),
            settings: Settings::new(),
            included: Vec::new(),
            preloaded: Vec::new(),
            added_tokens: 0,
            run: Run::default(),
        }
    }

    pub fn run(&mut self, source: &Arc<Source>) -> Result<Expanded, Diagnostic> {
        let pending = lex::tokens(source)?.into_iter().rev().map(|token| (token, 0)).collect();
        self.run = Run { pending, out: Writer::new(self.settings.clone()), ..Run::default() };
        while let Some((token, depth)) = self.run.pending.pop() {
            if self.is_active() {
                self.run.out.gap(&token);
            } else {
                self.run.out.skip(&token);
            }
            self.step(token, depth)?;
        }
        if let Some(open) = self.run.conditions.pop() {
            return Err(syntax_error(&open.opened, "this condition has no `endif`"));
        }
        let file;
        (file, self.settings) = std::mem::take(&mut self.run.out).finish();
        Ok(file)
    }

    fn is_chosen(&self) -> bool {
        self.run.conditions.last().is_none_or(|condition| condition.active)
    }

    fn is_active(&self) -> bool {
        self.is_chosen() && !self.run.is_translated_off
    }

    fn step(&mut self, token: Token, depth: usize) -> Result<(), Diagnostic> {
        match token.kind {
            Kind::Directive => return self.directive(token, depth),
            Kind::TranslateOff | Kind::TranslateOn => {
                if self.is_chosen() && self.view != View::Simulation {
                    self.run.is_translated_off = token.kind == Kind::TranslateOff;
                }
                self.run.out.text(" ");
            }
            _ if !self.is_active() && token.kind != Kind::End => self.note_preload(&token),
            _ if token.is("`\"") => match self.run.quote.take() {
                Some(mark) => {
                    let text = self.run.out.quote(mark, token);
                    return self.step(text, depth);
                }
                None => self.run.quote = Some(self.run.out.mark()),
            },
            _ if self.run.include.is_some() && self.run.quote.is_none() => self.include(&token)?,
            Kind::End => {
                if let Some(mark) = self.run.open_files.pop() {
                    let file = origin(&token.span);
                    let (before, after) =
                        (format!("// From {file}\n"), format!("\n// End of {file}\n"));
                    self.run.out.enclose(mark, &before, &after);
                }
            }
            _ if token.is("`\\`\"") => self.run.out.text("\\\""),
            Kind::Escaped if depth > 0 => {
                self.run.out.token(token);
                self.run.out.text(" ");
            }
            _ => self.run.out.token(token),
        }
        Ok(())
    }

    /// Records the memory that `token` loads, if only synthesis leaves that out.
    fn note_preload(&mut self, token: &Token) {
        if !token.is("$readmemh") && !token.is("$readmemb") {
            return;
        }
        let deciding = self.run.conditions.iter().find(|condition| !condition.active);
        if deciding.is_none_or(|condition| condition.tested == SYNTHESIS) {
            let mut open = 0;
            let mut call = self.run.pending.iter().rev().map(|(token, _)| token);
            call.find(|token| {
                open += nesting(token);
                open == 0 || open == 1 && token.is(",")
            });
            self.preloaded.extend(call.next().filter(|memory| memory.is_name()).cloned());
        }
    }

    fn directive(&mut self, token: Token, depth: usize) -> Result<(), Diagnostic> {
        match token.name() {
            "ifdef" | "ifndef" | "elsif" | "else" | "endif" => self.condition(token)?,
            "define" if !self.is_active() => drop(self.rest_of_line()),
            _ if !self.is_active() => {}
            "define" => {
                let name = self.operand(&token)?;
                let definition = Macro::new(&self.rest_of_line());
                self.macros.insert(name.name().to_owned(), definition.into());
            }
            "undef" => {
                let name = self.operand(&token)?;
                self.macros.remove(name.name());
            }
            "undefineall" => self.macros.retain(|name, _| name == SYNTHESIS),
            "include" => self.run.include = Some((token, depth)),
            "pragma" | "protected" => self.pragma(&token)?,
            "line" => drop(self.rest_of_line()),
            "protect" | "endprotect" => {}
            "timescale" => self.run.out.directive(&token, 2),
            "default_nettype" | "begin_keywords" | "unconnected_drive" => {
                self.run.out.directive(&token, 1);
            }
            "resetall"
            | "celldefine"
            | "endcelldefine"
            | "end_keywords"
            | "nounconnected_drive" => {
                self.run.out.directive(&token, 0);
            }
            "__FILE__" | "__LINE__" => {
                let (kind, text) = match token.name() {
                    "__FILE__" => (Kind::Text, origin(&token.span)),
                    _ => (Kind::Number, token.span.line().to_string()),
                };
                self.run.out.token(Token { kind, spelling: Some(text.into()), ..token });
            }
            _ => self.expand(&token, depth)?,
        }
        Ok(())
    }

    fn condition(&mut self, token: Token) -> Result<(), Diagnostic> {
        let directive = token.name();
        let (mut tested, settled) = match directive {
            "ifdef" | "ifndef" => (String::new(), !self.is_chosen()),
            _ => self.close_branch(&token)?,
        };
        let holds = match directive {
            "endif" => return Ok(()),
            "else" => true,
            _ => {
                tested = self.operand(&token)?.name().to_owned();
                self.macros.contains_key(&tested) != (directive == "ifndef")
            }
        };
        let (active, settled, mark) = (holds && !settled, holds || settled, self.run.out.mark());
        self.run.conditions.push(Condition { opened: token, tested, active, settled, mark });
        Ok(())
    }

    /// Gives the macro that the branch tested, and whether its condition is settled.
    fn close_branch(&mut self, token: &Token) -> Result<(String, bool), Diagnostic> {
        let Some(Condition { tested, settled, mark, .. }) = self.run.conditions.pop() else {
            return Err(syntax_error(token, "no `ifdef` is open here"));
        };
        let code = self.run.out.tokens_since(mark);
        self.guards.extend(code.first().map(|_| tested.clone()));
        // Assertions and path delays make no hardware, so they may stay hidden from Verilator.
        let is_check = |word: &Token| ["property", "sequence", "specify"].contains(&word.text());
        if tested == "VERILATOR" && code.iter().any(is_check) {
            self.run.out.enclose(mark, "`ifndef VERILATOR ", "`endif ");
        }
        Ok((tested, settled))
    }

    fn operand(&mut self, directive: &Token) -> Result<Token, Diagnostic> {
        let operand = self.run.pending.pop().map(|(token, _)| token).filter(Token::is_name);
        operand.ok_or_else(|| syntax_error(directive, "a macro's name must follow"))
    }

    fn rest_of_line(&mut self) -> Vec<Token> {
        let is_on_line = |(token, _): &mut (Token, _)| {
            let is_pragma = matches!(token.kind, Kind::TranslateOff | Kind::TranslateOn);
            !(token.starts_line || is_pragma && token.text().starts_with("//"))
        };
        let line = std::iter::from_fn(|| self.run.pending.pop_if(is_on_line));
        let line: Vec<_> = line.map(|(token, _)| token).collect();
        line.iter().for_each(|token| self.run.out.skip(token));
        line
    }

    fn pragma(&mut self, token: &Token) -> Result<(), Diagnostic> {
        let begins_cipher = self.rest_of_line().iter().any(|word| word.is("begin_protected"));
        if begins_cipher || token.name() == "protected" {
            return Err(Diagnostic::error("encrypted-source", "this Verilog is encrypted")
                .at(&token.span, "")
                .help("list the plain sources, which HLS tools write to `syn/verilog`"));
        }
        Ok(())
    }

    /// Gives the `include` that is waiting its `name`.
    fn include(&mut self, name: &Token) -> Result<(), Diagnostic> {
        let Some((directive, depth)) = self.run.include.take() else { return Ok(()) };
        if name.kind != Kind::Text {
            return Err(syntax_error(&directive, "a file name in quotes must follow"));
        }
        // A macro from another folder may have supplied the name.
        let is_here = Arc::ptr_eq(&name.span.source, &directive.span.source);
        let source =
            self.includes.open(name.name(), if is_here { &name.span } else { &directive.span })?;
        self.run.open_files.push(self.run.out.mark());
        self.included.push(Arc::clone(&source));
        self.insert(lex::tokens(&source)?, &directive, depth)
    }

    fn expand(&mut self, call: &Token, depth: usize) -> Result<(), Diagnostic> {
        let name = call.name();
        let Some(definition) = self.macros.get(name).cloned() else {
            return Err(Diagnostic::error("unknown-macro", format!("`{name}` is not defined"))
                .at(&call.span, "")
                .help("include the file that defines it, or list that file earlier in `sources`"));
        };
        let list =
            if definition.takes_arguments() { self.argument_list(call)? } else { Vec::new() };
        let is_macro = |name: &str| self.macros.contains_key(name);
        self.insert(definition.called_with(&list, is_macro, MAX_ADDED_TOKENS), call, depth)
    }

    /// The tokens between the parentheses that follow `call`.
    fn argument_list(&mut self, call: &Token) -> Result<Vec<Token>, Diagnostic> {
        let missing = || syntax_error(call, "this macro needs its arguments in parentheses");
        self.run.pending.pop_if(|(token, _)| token.is("(")).ok_or_else(missing)?;
        let (mut list, mut open) = (Vec::new(), 1);
        loop {
            let next = self.run.pending.pop_if(|(token, _)| token.kind != Kind::End);
            let (token, _) = next.ok_or_else(missing)?;
            open += nesting(&token);
            if open == 0 {
                return Ok(list);
            }
            list.push(token);
        }
    }

    /// Puts what `origin` stands for next in line.
    fn insert(
        &mut self,
        tokens: Vec<Token>,
        origin: &Token,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        if depth == MAX_DEPTH {
            let message = format!("macros and included files nest more than {MAX_DEPTH} deep");
            return Err(limit_error(origin, message));
        }
        self.added_tokens += tokens.len();
        if self.added_tokens > MAX_ADDED_TOKENS {
            let message = format!("macros and included files add over {MAX_ADDED_TOKENS} tokens");
            return Err(limit_error(origin, message));
        }
        self.run.pending.extend(tokens.into_iter().rev().map(|token| (token, depth + 1)));
        Ok(())
    }
}
