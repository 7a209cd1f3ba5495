//! The application file of the original Olympus: MLIR in its generic form.
//!
//! Only `olympus.channel` and `olympus.kernel` matter. Each is its quoted name, its operands in
//! parentheses, its attributes in braces, and its type.

use std::collections::HashMap;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Resources, Source, Span};

use crate::project::Flow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelKind {
    /// On the chip; the depth counts elements.
    Small,
    /// The depth is the FIFO's.
    Stream,
    /// In external memory; the depth counts bytes.
    Complex,
}

#[derive(Clone, Debug)]
pub struct Channel {
    /// Without its `%`.
    pub name: String,
    pub span: Span,
    pub kind: ChannelKind,
    pub depth: u64,
    pub bits: u32,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: String,
    pub span: Span,
    pub latency: Option<u64>,
    pub resources: Resources,
    pub operands: Vec<(Channel, Flow)>,
}

#[derive(Clone, Debug, Default)]
pub struct Application {
    /// That of its function.
    pub name: Option<String>,
    pub calls: Vec<Call>,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    start: usize,
}

/// An operation's tokens up to the next operation.
struct Operation<'a> {
    source: &'a Arc<Source>,
    tokens: &'a [Token<'a>],
}

impl Application {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let tokens = tokens(&source.text);
        let opens = |at: &usize| tokens[*at].text.starts_with('"') && tokens[at + 1].text == "(";
        let starts: Vec<usize> = (0..tokens.len().saturating_sub(1)).filter(opens).collect();
        let (mut channels, mut calls) = (HashMap::new(), Vec::new());
        for (&start, end) in starts.iter().zip(starts.iter().skip(1).copied().chain([tokens.len()]))
        {
            let operation = Operation { source, tokens: &tokens[start..end] };
            match tokens[start].text {
                "\"olympus.channel\"" => {
                    let channel = operation.channel(&tokens[start.saturating_sub(2)..start])?;
                    channels.insert(channel.name.clone(), channel);
                }
                "\"olympus.kernel\"" => calls.push(operation.call(&channels)?),
                _ => {}
            }
        }
        if calls.is_empty() {
            return Err(error(&source.span(0..0), "it has no `\"olympus.kernel\"`"));
        }
        let whole = Operation { source, tokens: &tokens };
        Ok(Self { name: whole.string("sym_name").map(str::to_owned), calls })
    }
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let is_word = |c: char| c.is_alphanumeric() || "_.%$!-".contains(c);
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '"' => rest[1..].find('"').map_or(rest.len(), |inside| inside + 2),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        if !first.is_whitespace() && !rest.starts_with("//") {
            tokens.push(Token { text: &rest[..length], start });
        }
        start += length;
    }
    tokens
}

impl<'a> Operation<'a> {
    fn span_of(&self, token: Token) -> Span {
        self.source.span(token.start..token.start + token.text.len())
    }

    fn fault(&self, why: &str) -> Diagnostic {
        error(&self.span_of(self.tokens[0]), why)
    }

    /// The tokens that follow `first` and `second`.
    fn after(&self, first: &str, second: &str) -> Option<&'a [Token<'a>]> {
        let is_there = |pair: &[Token]| pair[0].text == first && pair[1].text == second;
        Some(&self.tokens[self.tokens.windows(2).position(is_there)? + 2..])
    }

    fn string(&self, key: &str) -> Option<&'a str> {
        self.after(key, "=")?.first()?.text.strip_prefix('"')?.strip_suffix('"')
    }

    fn number(&self, key: &str) -> Result<Option<u64>, Diagnostic> {
        let Some(&value) = self.after(key, "=").and_then(<[_]>::first) else { return Ok(None) };
        let bad = |_| error(&self.span_of(value), &format!("`{key}` is no count"));
        value.text.parse().map(Some).map_err(bad)
    }

    fn channel(&self, before: &[Token]) -> Result<Channel, Diagnostic> {
        let result = match *before {
            [result, equals] if equals.text == "=" && result.text.starts_with('%') => result,
            _ => return Err(self.fault("this channel has no name")),
        };
        let kind = match self.string("paramType") {
            Some("small") => ChannelKind::Small,
            Some("stream") => ChannelKind::Stream,
            Some("complex") => ChannelKind::Complex,
            _ => return Err(self.fault("`paramType` must be `small`, `stream` or `complex`")),
        };
        let element = self.after("!olympus.channel", "<").and_then(<[_]>::first);
        let bits =
            element.and_then(|own| own.text.trim_start_matches(char::is_alphabetic).parse().ok());
        Ok(Channel {
            name: result.text[1..].to_owned(),
            span: self.span_of(result),
            kind,
            depth: self
                .number("depth")?
                .ok_or_else(|| self.fault("this channel has no `depth`"))?,
            bits: bits
                .filter(|&bits| bits > 0)
                .ok_or_else(|| self.fault("this channel has no width"))?,
        })
    }

    fn call(&self, channels: &HashMap<String, Channel>) -> Result<Call, Diagnostic> {
        let listed = self.tokens[2..].iter().take_while(|token| token.text != ")");
        let operands = listed.filter(|token| token.text != ",").map(|&token| {
            let known = token.text.strip_prefix('%').and_then(|name| channels.get(name));
            known.cloned().ok_or_else(|| error(&self.span_of(token), "this is no channel"))
        });
        let operands: Vec<Channel> = operands.collect::<Result<_, _>>()?;
        let flows = self.flows(operands.len()).ok_or_else(|| {
            self.fault("`operandSegmentSizes` must count its inputs, outputs and in-outs")
        })?;
        let count = |key| self.number(key).map(Option::unwrap_or_default);
        Ok(Call {
            callee: self.string("callee").ok_or_else(|| self.fault("it has no `callee`"))?.into(),
            span: self.span_of(self.tokens[0]),
            latency: self.number("latency")?,
            resources: Resources {
                lut: count("lut")?,
                ff: count("ff")?,
                dsp: count("dsp")?,
                bram18: count("bram")?,
                uram: count("uram")?,
            },
            operands: operands.into_iter().zip(flows).collect(),
        })
    }

    /// From `array<i32: 3, 1, 0>`, or the older `dense<[3, 1, 0]>`.
    fn flows(&self, operands: usize) -> Option<Vec<Flow>> {
        let keys = ["operandSegmentSizes", "operand_segment_sizes"];
        let value = keys.iter().find_map(|key| self.after(key, "="))?;
        let inside = value.iter().take_while(|token| token.text != ">");
        let sizes: Vec<usize> = inside.filter_map(|token| token.text.parse().ok()).collect();
        let sum = sizes.iter().try_fold(0_usize, |sum, &size| sum.checked_add(size))?;
        let flows = [Flow::Read, Flow::Written, Flow::Both].into_iter().zip(&sizes);
        (sizes.len() <= 3 && sum == operands)
            .then(|| flows.flat_map(|(flow, &size)| vec![flow; size]).collect())
    }
}

fn error(span: &Span, why: &str) -> Diagnostic {
    Diagnostic::error("bad-mlir", format!("cannot read this application: {why}"))
        .at(span, "")
        .help("write it in MLIR's generic form, with `olympus.channel` and `olympus.kernel`")
}
