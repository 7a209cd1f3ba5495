//! Loops. One over a stream is executed once, and so is a long one over RAM after the stream. All
//! others are unrolled.

use std::rc::Rc;

use olympus_dataflow::{Net, Op, When, mask};

use super::comparisons::Relation;
use super::learned::Site;
use super::scope::{Consumer, Frame};
use super::state::SHORTEST_RAM;
use super::types::{Kind, Ty};
use super::value::{Iterator, Value};
use super::{Lowerer, Lowering};

/// The most turns of a loop whose end depends on the data.
const MOST_OPEN_TURNS: u128 = 256;
const MOST_TURNS: u128 = 1 << 24;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn for_loop(&mut self, source: &'a syn::ExprForLoop) -> Lowering<Value<'a>> {
        let items = self.expression(&source.expr)?;
        self.breakable(source, source.label.as_ref(), true, |this| {
            let consumer = Rc::new(Consumer { source, scope: this.scope.clone() });
            this.located(&source.expr, |this| {
                let items = this.iterable(items)?;
                this.drive(items, &consumer, this.site(source))
            })?;
            Ok(Value::unit())
        })
    }

    /// A stream, a list or an iterator.
    pub(super) fn iterable(&mut self, items: Value<'a>) -> Lowering<Value<'a>> {
        let is_mutable = matches!(&items, Value::Ref(_, true))
            || matches!(&items, Value::Slice(own) if own.is_mutable);
        let place = self.temporary(items.clone());
        let place = self.followed(place)?;
        match self.peek(&place) {
            Value::Stream(_) | Value::List(_) | Value::Iterator(_) if !is_mutable => {
                self.read(&place)
            }
            Value::Record(Some(_), _) if !is_mutable => {
                self.call_method(items, "into_iter", Vec::new(), self.scope.context)
            }
            own if own.length().is_some() => {
                Ok(Value::iterator(Iterator::Elements { place, is_mutable }))
            }
            _ => Err(self.refuse(
                "a loop cannot go over this",
                "loop over a stream, an array, a range, or adaptors of those",
            )),
        }
    }

    pub(super) fn consume(&mut self, consumer: &Consumer<'a>, item: Value<'a>) -> Lowering<()> {
        let source = consumer.source;
        self.within(consumer.scope.clone(), |this| {
            this.turn(source.label.as_ref(), &source.body, |this| {
                this.bind_pattern(&source.pat, item).map(|()| true)
            })
        })
    }

    /// One turn of a loop, if `enters` says so.
    fn turn(
        &mut self,
        label: Option<&'a syn::Label>,
        body: &'a syn::Block,
        enters: impl FnOnce(&mut Self) -> Lowering<bool>,
    ) -> Lowering<()> {
        self.scoped(|this| {
            let frame =
                Frame { label, is_loop: true, ..this.frame(body, this.scope.turns.clone()) };
            this.scope.turns = Some(frame.into());
            if enters(this)? { this.block(body).map(drop) } else { Ok(()) }
        })
    }

    fn drive(&mut self, items: Value<'a>, consumer: &Rc<Consumer<'a>>, site: Site) -> Lowering<()> {
        let iterator = match items {
            Value::Stream(stream) => {
                return self.repeat(site, None, |this| {
                    this.stream_item(stream).and_then(|item| this.consume(consumer, item))
                });
            }
            Value::List(list) => return self.drive_list(list, consumer, site),
            Value::Iterator(own) => own.0,
            _ => unreachable!("only an iterable is driven"),
        };
        match (&*iterator, self.fixed_count(&iterator)?) {
            (Iterator::Generator { function, arguments, context }, _) => self
                .enter(*function, arguments.clone(), *context, Some(consumer.clone()), &[])
                .map(drop),
            (_, Some(count)) => self.count_out(&iterator, count, consumer, site),
            (
                &Iterator::Range { start: Some(start), end: Some(end), ty, is_inclusive: false },
                _,
            ) if self.is_stream_length(end) => self.repeat(site, None, |this| {
                let index = this.stream_position()?;
                this.scoped(|this| {
                    let is_early = this.stage.flow.less(index, start);
                    this.forbid(is_early);
                    this.consume(consumer, Value::Scalar(index, ty))
                })
            }),
            (&Iterator::Range { start: Some(start), end, ty, is_inclusive }, _) => {
                self.count_openly(start, end, ty, is_inclusive, consumer)
            }
            _ => Err(self.invalid("this range has no start")),
        }
    }

    /// Of a range or of the elements of an array, if that is a constant.
    pub(super) fn fixed_count(&mut self, iterator: &Iterator<'a>) -> Lowering<Option<usize>> {
        let count = match *iterator {
            Iterator::Elements { ref place, .. } => return Ok(self.peek(place).length()),
            Iterator::Reversed(_, count) => return Ok(Some(count)),
            Iterator::Range { start: Some(start), end: Some(end), ty, is_inclusive } => {
                let (kind, flow) = (self.learned.kind(ty), &self.stage.flow);
                let Some((first, last)) = flow.value(start).zip(flow.value(end)) else {
                    return Ok(None);
                };
                let is_empty = self.relate_numbers(Relation::Less, [end, start], kind)?;
                let count = (last.wrapping_sub(first) & mask(kind.bits))
                    .saturating_add(is_inclusive.into());
                if self.stage.flow.most(is_empty) == 1 { 0 } else { count }
            }
            _ => return Ok(None),
        };
        if count > MOST_TURNS && !self.is_dead() {
            return Err(
                self.refuse(format!("this loop has more than {MOST_TURNS} turns"), "shorten it")
            );
        }
        Ok(Some(count.min(MOST_TURNS) as usize))
    }

    pub(super) fn item_at(&mut self, iterator: &Iterator<'a>, index: Net) -> Lowering<Value<'a>> {
        match *iterator {
            Iterator::Range { start: Some(start), ty, .. } => Ok(Value::Scalar(
                self.stage.flow.make(Op::Add, &[start, index], self.learned.kind(ty).bits),
                ty,
            )),
            Iterator::Elements { ref place, is_mutable } => self
                .index(place.clone(), Value::of(index, Kind::USIZE))
                .and_then(|own| self.borrow(own, is_mutable)),
            Iterator::Reversed(ref inner, count) => {
                let last = self.constant(count.saturating_sub(1) as u128);
                let index = self.stage.flow.make(Op::Subtract, &[last, index], 64);
                self.item_at(inner, index)
            }
            _ => Err(self.invalid("this range has no start")),
        }
    }

    fn count_out(
        &mut self,
        iterator: &Iterator<'a>,
        count: usize,
        consumer: &Consumer<'a>,
        site: Site,
    ) -> Lowering<()> {
        let is_late = self.state.looping.is_none() && self.when(self.time.phase) == When::After;
        let may_roll = is_late && count >= SHORTEST_RAM && !self.is_dead();
        if may_roll && self.learned.rolled.contains(&site) {
            return self.repeat(site, Some(count), |this| {
                let index =
                    this.stage.flow.source(Op::Index(this.time.phase), &[], count as u128 - 1);
                this.item_at(iterator, index).and_then(|item| this.consume(consumer, item))
            });
        }
        let is_array = matches!(iterator, Iterator::Elements { .. });
        if count == 0 && !is_array {
            let never = self.constant(0);
            self.require(never);
        }
        let accesses = self.state.accesses;
        for place in 0..count.max(usize::from(!is_array)) {
            let index = self.constant(place as u128);
            self.item_at(iterator, index).and_then(|item| self.consume(consumer, item))?;
            if may_roll && self.state.accesses > accesses {
                self.learned.is_new |= self.learned.rolled.insert(site);
                break;
            } else if self.is_dead() {
                break;
            }
        }
        Ok(())
    }

    /// For a range whose ends are not both constants.
    fn count_openly(
        &mut self,
        start: Net,
        end: Option<Net>,
        ty: Ty,
        is_inclusive: bool,
        consumer: &Consumer<'a>,
    ) -> Lowering<()> {
        let kind = self.learned.kind(ty);
        let is_positive = |net: Net| self.stage.flow.most(net) <= kind.greatest();
        let reach = end
            .filter(|&end| is_positive(start) && is_positive(end))
            .map(|end| self.stage.flow.most(end));
        let distance = end.and_then(|end| self.distance(start, end, kind.bits));
        let turns = reach
            .into_iter()
            .chain(distance)
            .min()
            .map(|own| own.saturating_add(is_inclusive.into()));
        let (mut item, mut open) = (start, 0);
        if let Some(end) = end {
            let relation = if is_inclusive { Relation::AtMost } else { Relation::Less };
            self.relate_numbers(relation, [start, end], kind)
                .map(|has_any| self.require(has_any))?;
        }
        for turn in 0..turns.unwrap_or(u128::MAX).max(1) {
            let before = self.path.count;
            self.consume(consumer, Value::Scalar(item, ty))?;
            let (last, step) = (item, self.constant(turn + 1));
            item = self.stage.flow.make(Op::Add, &[start, step], kind.bits);
            if let Some(end) = end.filter(|_| distance.is_none()) {
                let is_over = self.stage.flow.equal(if is_inclusive { last } else { item }, end);
                self.forbid(is_over);
            }
            if self.is_dead() {
                break;
            }
            self.check_turns(before, &mut open)?;
        }
        Ok(())
    }

    /// Counts in `open` a turn after which the loop may be over, by a condition from `before` on.
    fn check_turns(&mut self, before: u64, open: &mut u128) -> Lowering<()> {
        *open += u128::from(self.path.conditions.last().is_some_and(|own| own.number >= before));
        if *open <= MOST_OPEN_TURNS {
            return self.spend(1);
        }
        Err(self.refuse(
            "the number of this loop's turns depends on the data",
            format!("write `for _ in 0..16` with a `break`, or bound its end with `.min(16)`; up to {MOST_OPEN_TURNS} such turns are unrolled. Over a stream, write `for x in xs`"),
        ))
    }

    /// `while` or `loop`.
    pub(super) fn open_loop<T>(
        &mut self,
        node: &T,
        label: Option<&'a syn::Label>,
        condition: Option<&'a syn::Expr>,
        body: &'a syn::Block,
    ) -> Lowering<Value<'a>> {
        self.breakable(node, label, true, |this| {
            let mut open = 0;
            loop {
                let (before, depth) = (this.path.count, this.path.depth);
                this.turn(label, body, |this| {
                    let Some(condition) = condition else { return Ok(true) };
                    let (holds, never) = (this.condition(condition)?, this.constant(0));
                    this.require_in(depth, holds.unwrap_or(never));
                    Ok(holds.is_some())
                })?;
                if this.is_dead() {
                    return Ok(if condition.is_some() { Value::unit() } else { Value::Undefined });
                }
                this.check_turns(before, &mut open)?;
            }
        })
    }
}
