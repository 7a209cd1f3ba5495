//! The lines that run a block on a target if they can, and set `ol_call.is_done` if they did.

use std::collections::BTreeSet;

use crate::interface::{
    Interface, NEXT, Passed, RESULT, Region, buffer_element, buffer_index, extent_text, index_name,
    unwatched, variable_name,
};
use crate::pattern::Argument;
use crate::syntax::{Expr, Operator, expression};

/// If the block `lends` its arrays, those that lie flat in memory are not copied.
pub fn attempt(interface: &Interface, lends: bool) -> Vec<String> {
    let (scalars, arrays): (Vec<&Passed>, Vec<&Passed>) =
        interface.passed.iter().partition(|passed| passed.argument.extents.is_empty());
    let search = if let Region::Search(search) = &interface.region { Some(search) } else { None };
    let is_kept = |passed: &Passed| {
        search.is_some_and(|search| search.winners == variable_name(&passed.argument.name))
    };
    let is_given =
        |passed: &Passed| passed.source.is_some() || passed.sink.is_some() || is_kept(passed);
    let declaration = |Passed { argument: Argument { name, element, .. }, source, .. }: &Passed| {
        format!(
            "const {element} {} = {};",
            variable_name(name),
            converted(element, source.as_deref().unwrap_or("0"))
        )
    };
    let mut lines: Vec<String> =
        scalars.iter().filter(|own| own.argument.is_size()).map(|own| declaration(own)).collect();
    lines.extend(interface.result.iter().map(|kind| format!("{kind} {RESULT} = 0;")));
    lines.extend(arrays.iter().filter(|own| is_kept(own)).map(|own| {
        format!("{} *{} = NULL;", own.argument.element, variable_name(&own.argument.name))
    }));
    lines.extend(
        search.filter(|search| search.winner.contains(NEXT)).map(|_| format!("long {NEXT} = 0;")),
    );
    let sizes: Vec<_> =
        interface.size_arguments().map(|argument| variable_name(&argument.name)).collect();
    lines.push(format!(
        "const long ol_sizes[] = {{{}}};",
        if sizes.is_empty() { "0".to_owned() } else { sizes.join(", ") }
    ));
    // A program may rely on a loop that never runs to keep it from an array.
    let is_loop = matches!(interface.region, Region::Statement(_) | Region::Search(_));
    let extents = arrays
        .iter()
        .filter(|passed| passed.sink.is_some() || is_loop)
        .flat_map(|passed| &passed.argument.extents);
    let tests: BTreeSet<String> = extents
        .filter(|extent| extent.parse::<u64>().is_err())
        .map(|extent| format!(" && {} > 0", extent_text(extent)))
        .collect();
    lines.push(format!(
        "if (offload_begin(&ol_call, ol_sizes, {}){}) {{",
        sizes.len(),
        String::from_iter(tests)
    ));

    // The other scalars come only now, since one may draw a seed.
    let mut inner: Vec<String> =
        scalars.iter().filter(|own| !own.argument.is_size()).map(|own| declaration(own)).collect();
    inner.extend(interface.tables.iter().map(|table| table.declaration()));
    inner.extend(
        search
            .iter()
            .flat_map(|search| &search.written)
            .map(|place| format!("OFFLOAD_WILL_WRITE({place});")),
    );
    let copies: Vec<Copy> =
        arrays.iter().filter(|own| is_given(own)).map(|passed| Copy::new(passed, lends)).collect();
    let outputs = || copies.iter().filter_map(|copy| Some((copy, copy.passed.sink.as_ref()?)));
    for (copy, sink) in outputs() {
        inner.extend(copy.declaration("OFFLOAD_OUT"));
        inner.extend(copy.unless_lent("", &format!("OFFLOAD_WILL_WRITE({});", sink.target)));
    }
    for (copy, place) in
        outputs().flat_map(|(copy, sink)| sink.reads.iter().map(move |place| (copy, place)))
    {
        inner.extend(for_each(&copy.passed.argument, &[], &format!("OFFLOAD_WILL_READ({place});")));
    }
    for copy in &copies {
        let Passed { argument, source, .. } = copy.passed;
        if let Some(source) = source {
            inner.extend(copy.declaration(if unwatched(source) == source {
                "OFFLOAD_IN_PLACE"
            } else {
                "OFFLOAD_IN"
            }));
            inner.extend(copy.unless_lent(
                "",
                &format!(
                    "{} = {};",
                    buffer_element(argument),
                    converted(&argument.element, source)
                ),
            ));
        } else if is_kept(copy.passed) {
            inner.push(format!(
                "{} = OFFLOAD_ARRAY(&ol_call, {}, {});",
                variable_name(&argument.name),
                argument.element,
                copy.count()
            ));
        }
    }
    let given = interface.passed.iter().map(|passed| {
        if is_given(passed) { variable_name(&passed.argument.name) } else { "NULL".into() }
    });
    let given: Vec<_> =
        given.chain(interface.result.iter().map(|_| format!("&{RESULT}"))).collect();
    inner.push(format!(
        "ol_call.is_done = offload_is_fit(&ol_call) && OFFLOAD_{}(&ol_call, {});",
        interface.adapter,
        given.join(", ")
    ));
    for (copy, sink) in outputs() {
        inner.extend(copy.unless_lent("ol_call.is_done", &(sink.assignment() + ";")));
    }
    lines.extend(inner.iter().map(|line| format!("  {line}")));
    lines.push("}".to_owned());
    lines
}

/// One array of the adapter.
struct Copy<'c> {
    passed: &'c Passed,
    /// If its elements are the program's own: their place, and along which axes the address moves evenly.
    lent: Option<(&'c str, Vec<bool>)>,
}

impl<'c> Copy<'c> {
    fn new(passed: &'c Passed, lends: bool) -> Self {
        let target =
            passed.sink.as_ref().filter(|sink| sink.value == buffer_element(&passed.argument));
        let text =
            passed.source.as_deref().map(unwatched).or(target.map(|sink| sink.target.as_str()));
        let lent = text.filter(|text| lends && !text.contains("OFFLOAD_READ")).and_then(|text| {
            let place = expression(text).filter(|own| {
                matches!(own, Expr::Index(..) | Expr::Member(..))
                    || text.starts_with("OFFLOAD_PART(")
            })?;
            Some((
                text,
                (0..passed.argument.extents.len())
                    .map(|axis| moves_evenly(&place, &index_name(axis)))
                    .collect(),
            ))
        });
        Self { passed, lent }
    }

    fn layout(&self) -> String {
        variable_name(&self.passed.argument.name) + "_layout"
    }

    fn count(&self) -> String {
        self.passed
            .argument
            .extents
            .iter()
            .map(|extent| extent_text(extent))
            .collect::<Vec<_>>()
            .join(" * ")
    }

    fn declaration(&self, role: &str) -> Vec<String> {
        let (argument, layout, count) = (&self.passed.argument, self.layout(), self.count());
        let (element, name) = (&argument.element, variable_name(&argument.name));
        let Some((place, evenly)) = &self.lent else {
            return vec![format!(
                "{element} *{name} = OFFLOAD_ARRAY(&ol_call, {element}, {count});"
            )];
        };
        let mut lines = vec![
            format!("offload_layout {layout} = OFFLOAD_LAYOUT({element});"),
            format!("if ({layout}.is_flat)"),
        ];
        let test = format!("OFFLOAD_LIES_AT({layout}, {}, {place});", buffer_index(argument));
        lines.extend(for_each(argument, evenly, &test).iter().map(|line| format!("  {line}")));
        lines.push(format!(
            "{element} *{name} = ({element} *)offload_borrow(&ol_call, &{layout}, {count}, {role});"
        ));
        lines
    }

    /// `statement` for each element, where `condition` holds and the array is a copy.
    fn unless_lent(&self, condition: &str, statement: &str) -> Vec<String> {
        let tests: Vec<String> = [condition.to_owned()]
            .into_iter()
            .filter(|own| !own.is_empty())
            .chain(self.lent.iter().map(|_| format!("!{}.is_flat", self.layout())))
            .collect();
        let loops = for_each(&self.passed.argument, &[], statement);
        match tests.is_empty() {
            true => loops,
            false => [format!("if ({})", tests.join(" && "))]
                .into_iter()
                .chain(loops.iter().map(|line| format!("  {line}")))
                .collect(),
        }
    }
}

fn mentions(expression: &Expr, index: &str) -> bool {
    let mut found = false;
    expression.walk(&mut |part| found |= matches!(part, Expr::Name(name) if **name == *index));
    found
}

/// Whether each step of `index` moves the address of `place` by the same, so that two steps show all.
fn moves_evenly(place: &Expr, index: &str) -> bool {
    match place {
        _ if !mentions(place, index) => true,
        Expr::Member(owner, _) => moves_evenly(owner, index),
        Expr::Call(call) if &*call.name == "OFFLOAD_PART" => {
            moves_evenly(&call.arguments[0], index)
        }
        Expr::Index(array, at) => points_evenly(array, index) && is_linear(at, index),
        _ => false,
    }
}

fn points_evenly(pointer: &Expr, index: &str) -> bool {
    match pointer {
        Expr::Address(place) => moves_evenly(place, index),
        Expr::Choose(parts) => {
            !mentions(&parts[0], index) && parts[1..].iter().all(|arm| points_evenly(arm, index))
        }
        _ => !mentions(pointer, index),
    }
}

fn is_linear(number: &Expr, index: &str) -> bool {
    match number {
        Expr::Binary(Operator::Add | Operator::Subtract, a, b) => {
            is_linear(a, index) && is_linear(b, index)
        }
        Expr::Binary(Operator::Multiply, a, b) => [(a, b), (b, a)]
            .iter()
            .any(|(own, factor)| is_linear(own, index) && !mentions(factor, index)),
        _ => matches!(number, Expr::Name(_)) || !mentions(number, index),
    }
}

fn converted(element: &str, value: &str) -> String {
    match element {
        "float" => format!("offload_float(&ol_call, (double)({value}))"),
        _ => format!("({element})({value})"),
    }
}

/// Along an axis that `is_cut`, only the first two elements are visited.
fn for_each(argument: &Argument, is_cut: &[bool], statement: &str) -> Vec<String> {
    let loops = argument.extents.iter().enumerate().map(|(axis, extent)| {
        let end = if is_cut.get(axis) == Some(&true) && extent != "2" {
            format!("offload_least({}, 2)", extent_text(extent))
        } else {
            extent_text(extent)
        };
        format!("for (long {0} = 0; {0} < {end}; {0}++)", index_name(axis))
    });
    let lines = loops.chain([statement.to_owned()]).enumerate();
    lines.map(|(depth, line)| format!("{}{line}", "  ".repeat(depth))).collect()
}
