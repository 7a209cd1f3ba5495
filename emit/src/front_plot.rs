//! The picture of a Pareto front: throughput against area.

use olympus_ir::plan::{Plan, totals};
use olympus_ir::xml::Element;

use super::svg::{Area, Axis, FAINT, RULE, brief, picture, short, text, tooltip};

const FIELD: Area = Area { x: 70.0, y: 40.0, width: 540.0, height: 300.0 };
const LINE: &str = "#1769aa";

/// `front` runs from the smallest plan to the fastest.
pub fn plot(front: &[Plan]) -> Element {
    let points: Vec<_> = front.iter().map(|p| (100.0 * totals::area(p), totals::rate(p))).collect();
    let across = Axis::reaching(points.iter().map(|point| point.0).fold(0.0, f64::max));
    let up = Axis::reaching(points.iter().map(|point| point.1).fold(0.0, f64::max));
    let bottom = FIELD.y + FIELD.height;
    let x = |area: f64| short(FIELD.x + FIELD.width * across.share(area));
    let y = |rate: f64| short(bottom - FIELD.height * up.share(rate));

    let columns = across.ticks().flat_map(|area| {
        let label = text(x(area), bottom + 16.0, format!("{}%", brief(area)));
        let rule = Area { x: x(area), width: 1.0, ..FIELD };
        [rule.rectangle(RULE), label.attribute("text-anchor", "middle")]
    });
    let rows = up.ticks().flat_map(|rate| {
        let label = text(FIELD.x - 8.0, y(rate) + 4.0, brief(rate));
        let rule = Area { y: y(rate), height: 1.0, ..FIELD };
        [rule.rectangle(RULE), label.attribute("text-anchor", "end")]
    });
    let stairs: String = points.iter().map(|&(a, rate)| format!("H{}V{}", x(a), y(rate))).collect();
    let line = Element::new("path")
        .attribute("d", format!("M{},{bottom}{stairs}", x(points[0].0)))
        .attribute("fill", "none")
        .attribute("stroke", LINE);
    let dots = points.iter().map(|&(area, rate)| {
        Element::new("circle")
            .attribute("cx", x(area))
            .attribute("cy", y(rate))
            .attribute("r", 3.5)
            .attribute("fill", LINE)
            .child(tooltip(format!("{} jobs/s with an area of {area:.2}%", brief(rate))))
    });
    let (system, board) = (&front[0].system.name, &front[0].board.name);
    let title = format!("{system} on {board}: estimated jobs a second against area");
    let caption =
        text(FIELD.x, bottom + 36.0, "mean share of the resources that the ceilings allow");
    picture(FIELD.x + FIELD.width + 30.0, bottom + 48.0, &title)
        .child(text(FIELD.x, 22.0, &title).attribute("font-weight", "bold"))
        .children(columns.chain(rows).chain([line]).chain(dots))
        .child(caption.attribute("fill", FAINT))
}
