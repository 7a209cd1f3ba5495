//! What the preprocessor writes: a file that needs no other, and changes nothing for any other.

use std::collections::BTreeMap;
use std::sync::Arc;

use olympus_ir::Span;

use super::lex::{Kind, Token};

const TIMESCALE: &str = "timescale";
/// That of the generated modules.
const DEFAULT_TIMESCALE: &str = "`timescale 1ns / 1ps";
/// Directives that stay in force after their file, each with the one that ends it.
const LASTING: [(&str, &str); 4] = [
    ("begin_keywords", "`end_keywords"),
    ("celldefine", "`endcelldefine"),
    ("default_nettype", "`default_nettype wire"),
    ("unconnected_drive", "`nounconnected_drive"),
];

/// One source, with no macro, condition or `include` left in it.
#[derive(Debug, Default)]
pub struct Expanded {
    /// With the comments and the layout of the original.
    pub text: String,
    /// Those of `text`, less attributes and directives. They point at the originals.
    pub tokens: Vec<Token>,
}

/// The directives in force, by their names.
pub type Settings = BTreeMap<String, String>;

/// A point of the output to come back to.
#[derive(Clone, Copy)]
pub struct Mark {
    bytes: usize,
    tokens: usize,
    directives: usize,
}

/// A directive that is passed on, while its operands are being written.
struct Directive {
    name: String,
    start: usize,
    operands: usize,
}

#[derive(Default)]
pub struct Writer {
    file: Expanded,
    /// What the core's earlier files left in force.
    inherited: Settings,
    settings: Settings,
    /// Whether the file sets a time scale before its first token.
    has_timescale: bool,
    directive: Option<Directive>,
    directives: usize,
    attribute: Option<Vec<Token>>,
    ram_style: Option<Arc<Token>>,
    /// Where the last token ends, so that one which follows at once can join it.
    end_of_token: usize,
}

impl Writer {
    pub fn new(settings: Settings) -> Self {
        Self { inherited: settings.clone(), settings, ..Self::default() }
    }

    pub fn text(&mut self, text: &str) {
        self.file.text += text;
    }

    /// The blanks and comments before `token`. The backslashes that held a macro together go.
    pub fn gap(&mut self, token: &Token) {
        match token.gap_text() {
            gap if gap.contains('\\') => {
                self.text(&gap.replace("\\\r\n", "\n").replace("\\\n", "\n"))
            }
            gap => self.text(gap),
        }
    }

    /// Leaves `token` out, but keeps later lines at their numbers.
    pub fn skip(&mut self, token: &Token) {
        self.file.text.extend(token.gap_text().matches('\n'));
    }

    pub fn token(&mut self, mut token: Token) {
        let touches = self.end_of_token == self.file.text.len();
        self.text(token.text());
        if let Some(directive) = &mut self.directive {
            // The operands of `timescale` end in their units.
            directive.operands -=
                usize::from(directive.name != TIMESCALE || token.text().ends_with('s'));
            self.close_directive();
        } else if token.is("(*") {
            self.attribute = Some(Vec::new());
        } else if let Some(attribute) = self.attribute.take_if(|_| token.is("*)")) {
            let is_style = |key: &Token| key.text().to_lowercase().ends_with("m_style");
            let style = attribute.windows(3).find(|setting| is_style(&setting[0]));
            self.ram_style =
                style.map(|setting| setting[2].clone().into()).or(self.ram_style.take());
        } else if let Some(attribute) = &mut self.attribute {
            attribute.push(token);
        } else {
            self.end_of_token = self.file.text.len();
            if !(touches && self.file.tokens.last_mut().is_some_and(|last| last.join(&token))) {
                token.ram_style = self.ram_style.take();
                self.file.tokens.push(token);
            }
        }
    }

    /// Passes on the directive `token`. The next tokens are its `operands`.
    pub fn directive(&mut self, token: &Token, operands: usize) {
        let (name, start) = (token.name().to_owned(), self.file.text.len());
        self.has_timescale |= name == TIMESCALE && self.file.tokens.is_empty();
        self.directive = Some(Directive { name, start, operands });
        self.directives += 1;
        self.text(token.text());
        self.close_directive();
    }

    fn close_directive(&mut self) {
        let Some(Directive { name, start, .. }) = self.directive.take_if(|own| own.operands == 0)
        else {
            return;
        };
        let text = &self.file.text[start..];
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some((ended, _)) = LASTING.iter().find(|(_, end)| *end == words) {
            self.settings.remove(*ended);
        } else if name == "resetall" {
            self.settings.retain(|name, _| name == "begin_keywords");
        } else {
            self.settings.insert(name, text.to_owned());
        }
    }

    pub fn mark(&self) -> Mark {
        let Expanded { text, tokens } = &self.file;
        Mark { bytes: text.len(), tokens: tokens.len(), directives: self.directives }
    }

    pub fn tokens_since(&self, mark: Mark) -> &[Token] {
        self.file.tokens.get(mark.tokens..).unwrap_or_default()
    }

    /// Puts the text since `mark` between `before` and `after`. If it holds no code, it goes.
    pub fn enclose(&mut self, mark: Mark, before: &str, after: &str) {
        let is_inside = self.directive.is_some() || !self.file.text.is_char_boundary(mark.bytes);
        if is_inside {
            return;
        }
        let is_attribute = self.attribute.is_some() || self.file.text[mark.bytes..].contains("(*");
        if self.tokens_since(mark).is_empty() && self.directives == mark.directives && !is_attribute
        {
            self.file.text.truncate(mark.bytes);
        } else {
            self.file.text.insert_str(mark.bytes, before);
            self.text(after);
        }
    }

    /// Takes back the text since `mark`, as a string that stands at `place`.
    pub fn quote(&mut self, mark: Mark, place: Token) -> Token {
        let start = Some(mark.bytes).filter(|&at| self.file.text.is_char_boundary(at));
        let inside = start.map(|at| self.file.text.split_off(at)).unwrap_or_default();
        self.file.tokens.truncate(mark.tokens);
        self.end_of_token = 0;
        self.directive.take_if(|directive| directive.start >= mark.bytes);
        Token { kind: Kind::Text, spelling: Some(format!("\"{inside}\"").into()), ..place }
    }

    /// The file, which sets what it inherited and ends what it set, and what the next one inherits.
    pub fn finish(mut self) -> (Expanded, Settings) {
        if self.has_timescale {
            self.inherited.remove(TIMESCALE);
        } else {
            self.inherited.entry(TIMESCALE.into()).or_insert_with(|| DEFAULT_TIMESCALE.into());
        }
        let mut head = self.inherited.into_values().collect::<Vec<_>>().join("\n");
        let first_line = self.file.text.lines().next().unwrap_or_default().trim();
        if !head.is_empty() && !first_line.is_empty() {
            // Beside a comment, it moves no line.
            head.push(if first_line.starts_with("//") { ' ' } else { '\n' });
        }
        self.file.text.insert_str(0, &head);
        for (_, end) in LASTING.iter().filter(|(name, _)| self.settings.contains_key(*name)) {
            self.file.text += &format!("\n{end}\n");
        }
        (self.file, self.settings)
    }
}

/// The name of the file that holds `place`, for a comment.
pub fn origin(place: &Span) -> String {
    format!("{:?}", place.file_name())
}
