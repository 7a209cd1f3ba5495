//! Prints a module as aligned Verilog-2005.

use super::{Memory, Reset};
use std::fmt::{self, Formatter};
use std::mem::discriminant;

use super::expr::Node;
use super::{Direction, Expr, Instance, Item, Module, Parameter};
use crate::names::verilog_identifier as identifier;

const LINE_WIDTH: usize = 100;

impl Module {
    fn print_ports(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let column = self.ports.iter().map(|port| range(port.width).len()).max().unwrap_or(0);
        for (index, port) in self.ports.iter().enumerate() {
            if let Some(heading) = &port.heading {
                if index > 0 {
                    writeln!(out)?;
                }
                print_comment(out, "  ", heading)?;
            }
            let direction = if port.direction == Direction::Input { "input " } else { "output" };
            let comma = if index + 1 < self.ports.len() { "," } else { "" };
            let (range, name) = (range(port.width), identifier(&port.name));
            writeln!(out, "  {direction} wire {range:>column$}{name}{comma}")?;
        }
        Ok(())
    }

    fn print_body(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let is_declaration =
            |item: &Item| matches!(item, Item::Wire { .. } | Item::Register { .. });
        let alike = |a: &Item, b: &Item| {
            (is_declaration(a) && is_declaration(b))
                || (discriminant(a) == discriminant(b)
                    && !matches!(a, Item::Instance(_) | Item::Case { .. }))
        };
        let mut after_comment = false;
        for paragraph in self.items.chunk_by(alike) {
            if !after_comment {
                writeln!(out)?;
            }
            after_comment = matches!(paragraph[0], Item::Comment(_));
            let column = paragraph.iter().map(aligned_length).max().unwrap_or(0);
            paragraph.iter().try_for_each(|item| print_item(out, item, column))?;
        }
        let unread = self.unread();
        if !unread.is_empty() {
            // Linters take a name with "unused" in it as a waiver for what feeds it.
            let bits = Expr::concat(unread.into_iter().rev());
            writeln!(out, "\n  // Left unread on purpose.")?;
            print_line(out, &format!("  wire {}unused_bits = ", range(bits.width())), &bits, ";")?;
        }
        Ok(())
    }
}

impl fmt::Display for Module {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        print_comment(out, "", &self.header)?;
        writeln!(out, "\n`timescale 1ns / 1ps\n`default_nettype none\n")?;
        for (rule, reason) in &self.port_waivers {
            writeln!(out, "// {reason}\n/* verilator lint_off {rule} */")?;
        }
        writeln!(out, "module {} (", identifier(&self.name))?;
        self.print_ports(out)?;
        writeln!(out, ");")?;
        for (rule, _) in &self.port_waivers {
            writeln!(out, "/* verilator lint_on {rule} */")?;
        }
        self.print_body(out)?;
        writeln!(out, "\nendmodule\n\n`default_nettype wire")
    }
}

/// The length of the part of `item` that lines up with its neighbours.
fn aligned_length(item: &Item) -> usize {
    match item {
        Item::Wire { width, .. } | Item::Register { width, .. } => range(*width).len(),
        Item::Assign { target, .. } => target.to_string().len().min(LINE_WIDTH / 2),
        _ => 0,
    }
}

fn print_item(out: &mut Formatter<'_>, item: &Item, column: usize) -> fmt::Result {
    let mut declare = |keyword, name: &str, width, value: &Option<Expr>| {
        let head = format!("  {keyword:4} {:>column$}{}", range(width), identifier(name));
        match value {
            Some(value) => print_line(out, &format!("{head} = "), value, ";"),
            None => writeln!(out, "{head};"),
        }
    };
    match item {
        Item::Wire { name, width, value } => declare("wire", name, *width, value),
        Item::Register { name, width, initial } => {
            declare("reg", name, *width, &None)?;
            let head = format!("  initial {} = ", identifier(name));
            initial.iter().try_for_each(|value| print_line(out, &head, value, ";"))
        }
        Item::Section(title) => {
            print_comment(out, "  ", &format!("{:-<94}", format!("---- {title} ")))
        }
        Item::Comment(text) => print_comment(out, "  ", text),
        Item::Assign { target, value } => {
            print_line(out, &format!("  assign {:column$} = ", target.to_string()), value, ";")
        }
        Item::Memory { memory: Memory { name, width, depth }, contents } => {
            let name = identifier(name);
            writeln!(out, "  reg {}{name} [0:{}];", range(*width), depth - 1)?;
            let mut words = contents.iter().enumerate();
            words.try_for_each(|(at, word)| writeln!(out, "  initial {name}[{at}] = {word};"))
        }
        Item::Case { target, selector, arms, otherwise } => {
            writeln!(out, "  always @* case ({selector})")?;
            for (number, value) in arms {
                print_line(out, &format!("    {number}: {target} = "), value, ";")?;
            }
            print_line(out, &format!("    default: {target} = "), otherwise, ";")?;
            writeln!(out, "  endcase")
        }
        Item::Update { clock, reset, enable, target, value } => {
            let mut head = format!("  always @(posedge {clock})");
            if let Some(Reset { when, to }) = reset {
                writeln!(out, "{head}\n    if ({when}) {target} <= {to};")?;
                head = "    else".into();
            }
            let guard = enable.as_ref().map(|enable| format!("if ({enable}) ")).unwrap_or_default();
            print_line(out, &format!("{head} {guard}{target} <= "), value, ";")
        }
        Item::Instance(instance @ Instance { omitted_by: Some(name), .. }) => {
            writeln!(out, "`ifndef {name}")?;
            print_instance(out, instance)?;
            writeln!(out, "`endif")
        }
        Item::Instance(instance) => print_instance(out, instance),
    }
}

fn print_instance(out: &mut Formatter<'_>, instance: &Instance) -> fmt::Result {
    let comma = |index: usize, count: usize| if index + 1 < count { ")," } else { ")" };
    write!(out, "  {} ", identifier(&instance.module))?;
    if !instance.parameters.is_empty() {
        writeln!(out, "#(")?;
        let column = instance.parameters.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        for (index, (name, value)) in instance.parameters.iter().enumerate() {
            let (head, tail) =
                (format!("    .{name:column$} ("), comma(index, instance.parameters.len()));
            match value {
                Parameter::Integer(value) => writeln!(out, "{head}{value}{tail}")?,
                Parameter::Text(text) => {
                    writeln!(out, "{head}\"{}\"{tail}", text.escape_default())?
                }
                Parameter::Bits(bits) => print_line(out, &head, bits, tail)?,
            }
        }
        write!(out, "  ) ")?;
    }
    writeln!(out, "{} (", identifier(&instance.name))?;
    let ports: Vec<String> =
        instance.connections.iter().map(|(port, _)| identifier(port)).collect();
    let column = ports.iter().map(String::len).max().unwrap_or(0);
    for (index, (port, (_, value))) in ports.iter().zip(&instance.connections).enumerate() {
        print_line(out, &format!("    .{port:column$} ("), value, comma(index, ports.len()))?;
    }
    writeln!(out, "  );")
}

/// Prints `value` between `head` and `tail`, over several lines if one is too short.
fn print_line(out: &mut Formatter<'_>, head: &str, value: &Expr, tail: &str) -> fmt::Result {
    let line = format!("{head}{value}{tail}");
    let indent = " ".repeat(head.len() - head.trim_start().len());
    let (open, parts, close) = match &value.node {
        _ if line.len() <= LINE_WIDTH => return writeln!(out, "{line}"),
        Node::Concat(parts) => {
            let last = parts.len() - 1;
            let part = |(index, part)| format!("{part}{}", if index < last { "," } else { "" });
            (
                format!("{head}{{"),
                filled(parts.iter().enumerate().map(part)),
                format!("\n{indent}}}"),
            )
        }
        Node::Binary(operator, operands) => {
            let part = |(index, operand): (usize, &Expr)| {
                format!("{:2}{}", if index > 0 { operator } else { "" }, operand.operand())
            };
            (head.to_owned(), operands.iter().enumerate().map(part).collect(), String::new())
        }
        Node::Mux(_) => (head.to_owned(), mux_arms(value), String::new()),
        _ => return writeln!(out, "{line}"),
    };
    let separator = format!("\n{indent}  ");
    writeln!(out, "{}{separator}{}{close}{tail}", open.trim_end(), parts.join(&separator))
}

/// Packs `words` into lines.
fn filled(words: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() + 8 < LINE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    lines
}

fn mux_arms(mut value: &Expr) -> Vec<String> {
    let mut arms = Vec::new();
    while let Node::Mux(parts) = &value.node {
        arms.push(format!("{} ? {} :", parts[0].operand(), parts[1].operand()));
        value = &parts[2];
    }
    arms.push(value.to_string());
    arms
}

/// Every line is prefixed, so no text can leave the comment.
fn print_comment(out: &mut Formatter<'_>, indent: &str, text: &str) -> fmt::Result {
    text.lines().try_for_each(|line| {
        let line = line.replace(char::is_control, " ");
        // Tools obey a comment that starts with one of these words, and a user's name might.
        let start = line.trim_start().to_lowercase();
        let pragmas = ["verilator", "synopsys", "synthesis", "pragma"];
        let guard = if pragmas.iter().any(|word| start.starts_with(word)) { '|' } else { ' ' };
        writeln!(out, "{}", format!("{indent}//{guard}{line}").trim_end())
    })
}

fn range(width: u32) -> String {
    if width == 1 { String::new() } else { format!("[{}:0] ", width - 1) }
}
