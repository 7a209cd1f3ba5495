//! The few shapes that the pictures are made of. Lengths are pixels.

use std::fmt::Display;

use olympus_ir::xml::Element;

pub const INK: &str = "#1f2933";
pub const FAINT: &str = "#616e7c";
pub const RULE: &str = "#cbd2d9";
pub const PAPER: &str = "#f5f7fa";
/// Of a picture that fills the page.
pub const WIDTH: f64 = 1080.0;
/// A generous width for one character of the pictures' text.
pub const CHARACTER: f64 = 6.8;

#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn rectangle(self, fill: &str) -> Element {
        Element::new("rect")
            .attribute("x", short(self.x))
            .attribute("y", short(self.y))
            .attribute("width", short(self.width))
            .attribute("height", short(self.height))
            .attribute("fill", fill)
    }

    /// `label` in the middle, cut short to fit, if there is room for any of it.
    pub fn label(self, label: &str) -> Option<Element> {
        let room = (self.width / CHARACTER) as usize;
        (self.height >= 11.0 && room >= label.len().min(7)).then(|| {
            text(self.x + self.width / 2.0, self.y + self.height / 2.0 + 4.0, clipped(label, room))
                .attribute("text-anchor", "middle")
                .attribute("pointer-events", "none")
        })
    }
}

pub fn picture(width: f64, height: f64, title: &str) -> Element {
    Element::new("svg")
        .attribute("xmlns", "http://www.w3.org/2000/svg")
        .attribute("viewBox", format!("0 0 {} {}", short(width), short(height)))
        .attribute("width", short(width))
        .attribute("role", "img")
        .attribute("aria-label", title)
        .attribute("font-family", "ui-monospace, Menlo, Consolas, monospace")
        .attribute("font-size", 11)
        .attribute("fill", INK)
        .child(Area { x: 0.0, y: 0.0, width, height }.rectangle("white"))
}

pub fn text(x: f64, y: f64, words: impl Display) -> Element {
    Element::new("text").attribute("x", short(x)).attribute("y", short(y)).text(words)
}

/// What the pointer shows over the element that has this child.
pub fn tooltip(words: impl Display) -> Element {
    Element::new("title").text(words)
}

/// A light colour for each of many things. Neighbours are far apart in hue.
pub fn colour(index: usize) -> String {
    format!("hsl({}, 62%, {}%)", (205 + index * 137) % 360, [76, 66, 84][index / 8 % 3])
}

/// `label` in at most `room` characters. Its middle goes, since names differ at their ends.
pub fn clipped(label: &str, room: usize) -> String {
    let length = label.chars().count();
    if length <= room {
        return label.to_owned();
    }
    let (head, tail) = (room / 2, room.saturating_sub(1) / 2);
    label.chars().take(head).chain(['…']).chain(label.chars().skip(length - tail)).collect()
}

/// To a tenth of a pixel.
pub fn short(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// A line with a head at `to`, and if `both_ways` at `from` too.
pub fn arrow(from: (f64, f64), to: (f64, f64), both_ways: bool) -> Vec<Element> {
    let point = |(x, y): (f64, f64)| format!("{},{}", short(x), short(y));
    let head = |tail: (f64, f64), tip: (f64, f64)| {
        let (dx, dy) = (tip.0 - tail.0, tip.1 - tail.1);
        let scale = 3.5 / (dx * dx + dy * dy).sqrt();
        let barb = |side: f64| {
            point((tip.0 - scale * (2.0 * dx + side * dy), tip.1 - scale * (2.0 * dy - side * dx)))
        };
        Element::new("polygon")
            .attribute("points", format!("{} {} {}", point(tip), barb(1.0), barb(-1.0)))
            .attribute("fill", FAINT)
    };
    let line = Element::new("path")
        .attribute("d", format!("M{}L{}", point(from), point(to)))
        .attribute("stroke", FAINT);
    [line, head(from, to)].into_iter().chain(both_ways.then(|| head(to, from))).collect()
}

/// A linear axis from zero, with a round step.
#[derive(Debug)]
pub struct Axis {
    step: f64,
    steps: u32,
}

impl Axis {
    pub fn reaching(most: f64) -> Self {
        let decades = std::iter::successors(Some(1e-9), |decade| Some(decade * 10.0));
        let mut steps = decades.flat_map(|decade| [decade, 2.0 * decade, 5.0 * decade]);
        let step = steps.find(|step| 6.0 * step >= most).expect("the steps never end");
        Self { step, steps: (most / step).ceil().max(1.0) as u32 }
    }

    pub fn share(&self, value: f64) -> f64 {
        value / (self.step * f64::from(self.steps))
    }

    pub fn ticks(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(|tick| f64::from(tick) * self.step)
    }
}

/// `2500000` as `2.5M`.
pub fn brief(value: f64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) = units.into_iter().find(|unit| value >= 0.99 * unit.0).unwrap_or((1.0, ""));
    format!("{}{suffix}", (1e3 * value / unit).round() / 1e3)
}
