//! The file being read, the messages so far, and the conversion of its text to values.

use std::cell::RefCell;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use olympus_ir::element::Number;
use olympus_ir::system::{Pinned, Protection, Rate};
use olympus_ir::yaml::{self, Spanned};
use olympus_ir::{Diagnostic, Diagnostics, Element, ElementType, Source, Span};

use crate::limits::{self, Limit};
use crate::marks::{self, Gaps};
use crate::written::Text;

#[derive(Debug)]
pub struct Context {
    source: Arc<Source>,
    /// What the file's paths are relative to.
    pub folder: PathBuf,
    pub gaps: Gaps,
    /// The kernels whose latency is left to a simulation.
    pub unknown_latencies: RefCell<Vec<String>>,
    messages: RefCell<Diagnostics>,
}

/// All the values, or `None` if one is missing. Unlike `collect`, it tries every one.
pub fn all<T>(values: impl IntoIterator<Item = Option<T>>) -> Option<Vec<T>> {
    let values: Vec<_> = values.into_iter().collect();
    values.into_iter().collect()
}

impl Context {
    pub fn new(source: Arc<Source>, folder: &Path) -> Self {
        Self {
            source,
            folder: folder.to_owned(),
            gaps: Gaps::None,
            unknown_latencies: RefCell::default(),
            messages: RefCell::default(),
        }
    }

    /// For the same file, with messages that go nowhere.
    pub fn silent(&self) -> Self {
        Self::new(Arc::clone(&self.source), &self.folder)
    }

    pub fn into_messages(self) -> Diagnostics {
        self.messages.into_inner()
    }

    /// Runs `check` on another YAML file, and keeps its messages here.
    pub fn in_file<T>(&self, source: Arc<Source>, check: impl FnOnce(&Self) -> T) -> T {
        self.in_folder(source, &self.folder, check)
    }

    /// The same, for a file whose paths are relative to `folder`.
    pub fn in_folder<T>(
        &self,
        source: Arc<Source>,
        folder: &Path,
        check: impl FnOnce(&Self) -> T,
    ) -> T {
        let other = Self::new(source, folder);
        let result = check(&other);
        self.messages.borrow_mut().0.extend(other.into_messages().0);
        result
    }

    pub fn span<T>(&self, value: &Spanned<T>) -> Span {
        yaml::span_of(&self.source, value)
    }

    pub fn report(&self, message: Diagnostic) {
        self.messages.borrow_mut().push(message);
    }

    pub fn has_errors(&self) -> bool {
        self.messages.borrow().has_errors()
    }

    pub fn fail<T>(&self, error: Diagnostic) -> Option<T> {
        self.report(error);
        None
    }

    pub fn recover<T>(&self, result: Result<T, impl Into<Diagnostics>>) -> Option<T> {
        self.messages.borrow_mut().recover(result)
    }

    /// Refuses a value that is still marked.
    pub fn filled(&self, text: &Text) -> Option<()> {
        if marks::is_mark(text) { self.fail(marks::unfilled(&self.span(text))) } else { Some(()) }
    }

    pub fn whole(&self, text: &Text, limit: &Limit<u64, &str>) -> Option<u64> {
        let value = match Element::new(64, ElementType::Uint).parse(&text.value) {
            Ok(Number::Integer(value)) => u64::try_from(value).ok(),
            _ => None,
        };
        self.bounded(text, value, "a whole number", limit)
    }

    pub fn real(&self, text: &Text, limit: &Limit<f64>) -> Option<f64> {
        let whole = Element::new(32, ElementType::Uint);
        let real = Element::new(64, ElementType::Float64);
        let value = match real.parse(&text.value).or_else(|_| whole.parse(&text.value)) {
            Ok(Number::Real(value)) => Some(value),
            Ok(Number::Integer(value)) => u32::try_from(value).ok().map(f64::from),
            Err(_) => None,
        };
        self.bounded(text, value, "a number", limit)
    }

    fn bounded<T: PartialOrd + Display>(
        &self,
        text: &Text,
        value: Option<T>,
        kind: &str,
        Limit { key, range }: &Limit<T, &str>,
    ) -> Option<T> {
        self.filled(text)?;
        value.filter(|value| range.contains(value)).or_else(|| {
            let error =
                Diagnostic::error("bad-number", format!("`{key}` cannot be `{}`", text.value))
                    .at(&self.span(text), "")
                    .help(format!("write {kind} from {} to {}", range.start(), range.end()));
            self.fail(error)
        })
    }

    /// The meaning of `text` among `choices`.
    pub fn choice<T: Copy>(&self, text: &Text, choices: &[(&str, T)]) -> Option<T> {
        self.filled(text)?;
        let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&text.value));
        chosen.map(|&(_, meaning)| meaning).or_else(|| {
            // The nearest word may mislead: `input` is nearer to `inout` than to `in`.
            let words: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
            let error =
                Diagnostic::error("unknown-value", format!("unknown value `{}`", text.value))
                    .at(&self.span(text), "")
                    .help(format!("expected one of `{}`", words.join("`, `")));
            self.fail(error)
        })
    }

    /// A count that the user has fixed, if it is given and valid.
    pub fn count(&self, text: &Option<Text>, limit: &Limit<u64>) -> Option<Pinned> {
        let text = text.as_ref()?;
        Some(Pinned { value: self.whole(text, limit)?.try_into().ok()?, span: self.span(text) })
    }

    /// A `target`, if it is given and valid.
    pub fn rate(&self, text: &Option<Text>) -> Option<Rate> {
        let text = text.as_ref()?;
        Some(Pinned { value: self.real(text, &limits::TARGET)?, span: self.span(text) })
    }

    pub fn clock(&self, text: &Option<Text>) -> Option<Pinned<f64>> {
        let text = text.as_ref()?;
        Some(Pinned { value: self.real(text, &limits::CLOCK_MHZ)?, span: self.span(text) })
    }

    pub fn protection(&self, text: Option<&Text>) -> Option<Protection> {
        let choices = [Protection::Authenticated, Protection::Confidential].map(|p| (p.key(), p));
        text.map_or(Some(Protection::None), |text| self.choice(text, &choices))
    }

    /// Refuses a key that is valid by itself, but would do nothing where it stands.
    pub fn refuse_ineffective(&self, key: &str, span: &Span, why: &str, help: &str) {
        let message = format!("`{key}` would have no effect: {why}");
        self.report(Diagnostic::error("misplaced-key", message).at(span, "").help(help));
    }

    /// False unless given.
    pub fn flag(&self, text: Option<&Text>) -> Option<bool> {
        let words = [("true", true), ("false", false), ("yes", true), ("no", false)];
        text.map_or(Some(false), |text| self.choice(text, &words))
    }

    /// Refuses a list of more than `most` things.
    pub fn at_most<'a>(
        &self,
        most: usize,
        things: &str,
        mut names: impl Iterator<Item = &'a Text>,
    ) -> Option<()> {
        let Some(extra) = names.nth(most) else { return Some(()) };
        let error = Diagnostic::error("too-many", format!("there are more than {most} {things}"))
            .at(&self.span(extra), "the first one too many")
            .help("split the design");
        self.fail(error)
    }

    /// `text` as a value of `element`.
    pub fn number(&self, text: &Text, element: Element) -> Option<Number> {
        self.filled(text)?;
        let error = |message| {
            Diagnostic::error("bad-number", message)
                .at(&self.span(text), "")
                .help("write a value that fits, or change `type`")
        };
        self.recover(element.parse(&text.value).map_err(error))
    }

    pub fn range(&self, range: &Spanned<Vec<Text>>, element: Element) -> Option<(Number, Number)> {
        if element.coding.is_some_and(|coding| coding.lanes > 1) {
            let error = unsupported("`range` beside `lanes`", &self.span(range));
            return self.fail(error.help("remove it, and give `sim` its data with `--input`"));
        }
        let is_finite = |end: &Number| !matches!(end, Number::Real(real) if !real.is_finite());
        let ends = all(range.value.iter().map(|end| self.number(end, element)))?;
        match <[Number; 2]>::try_from(ends) {
            Ok(ends) if ends[0] <= ends[1] && ends.iter().all(is_finite) => Some(ends.into()),
            _ => self.fail(
                Diagnostic::error("bad-range", "a range is two finite values, the lesser first")
                    .at(&self.span(range), "")
                    .help("write it as `[least, greatest]`"),
            ),
        }
    }
}

/// Refuses `feature`, which the system file or the core asks for at `span`.
pub fn unsupported(feature: &str, span: &Span) -> Diagnostic {
    Diagnostic::error("unsupported", format!("{feature} is not supported yet")).at(span, "")
}
