//! Clock periods, as reports and logs write them.

pub fn period_ns(text: &str) -> Option<f64> {
    text.trim_end_matches("ns").trim().parse().ok().filter(|ns: &f64| ns.is_normal() && *ns > 0.0)
}
