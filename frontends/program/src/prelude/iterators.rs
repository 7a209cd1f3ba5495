// An adaptor is a function that yields, and it runs inside the loop that takes its items. So its
// variables become state just as a program's do. `numbers.rs` says how this file is read.

mod iterator {
    fn into_iter(items: _) -> _ { items }
    fn copied(items: _) -> _ { items }
    fn cloned(items: _) -> _ { items }
    fn map(items: _, change: _) -> Yields { for item in items { yield change(item); } }
    fn filter(items: _, keeps: _) -> Yields { for item in items { if keeps(&item) { yield item; } } }
    fn filter_map(items: _, change: _) -> Yields { for item in items { for own in change(item) { yield own; } } }
    fn flat_map(items: _, change: _) -> _ { items.filter_map(change) }
    fn flatten(items: _) -> _ { items.filter_map(|item| item) }
    fn inspect(items: _, look: _) -> Yields { for item in items { look(&item); yield item; } }
    fn chain(first: _, second: _) -> Yields { for item in first { yield item; } for item in second { yield item; } }
    fn scan(items: _, mut state: _, step: _) -> Yields {
        for item in items { match step(&mut state, item) { Some(own) => yield own, None => break } }
    }
    fn map_while(items: _, change: _) -> Yields {
        for item in items { match change(item) { Some(own) => yield own, None => break } }
    }
    fn take_while(items: _, keeps: _) -> Yields { for item in items { if !keeps(&item) { break } yield item; } }
    fn skip_while(items: _, skips: _) -> Yields {
        let mut is_skipping = true;
        for item in items { if !is_skipping || !skips(&item) { is_skipping = false; yield item; } }
    }
    fn enumerate(items: _) -> Yields {
        let mut index = 0usize;
        for item in items { let own = index; index += 1; yield (own, item); }
    }
    fn take(items: _, count: usize) -> Yields {
        let mut left = count;
        if count == 0 { return }
        for item in items { yield item; left = intrinsic::least(left - 1, count, count); if left == 0 { break } }
    }
    fn skip(items: _, count: usize) -> Yields {
        let mut left = count;
        for item in items { if left == 0 { yield item; } else { left = intrinsic::least(left - 1, count, count); } }
    }
    fn step_by(items: _, step: usize) -> Yields {
        if step == 0 { intrinsic::panic("stepped by zero") }
        let mut left = 0usize;
        for item in items {
            let is_due = left == 0;
            left = intrinsic::least(if is_due { step } else { left } - 1, step, step);
            if is_due { yield item; }
        }
    }
    fn rev(items: _) -> _ { intrinsic::reversed(if intrinsic::is_indexed(items) { items } else { items.collect() }) }
    fn zip(first: _, second: _) -> _ {
        if intrinsic::is_indexed(second) { return hidden::beside(first, second) }
        if intrinsic::is_indexed(first) { return hidden::before(second, first) }
        let before = intrinsic::effects();
        intrinsic::paired(first.collect(), second.into_iter().collect(), before).into_iter()
    }

    fn collect(items: _) -> _ { let mut all = Vec::new(); for item in items { all.push(item); } all }
    fn unzip(items: _) -> _ {
        let (mut firsts, mut seconds) = (Vec::new(), Vec::new());
        for (first, second) in items { firsts.push(first); seconds.push(second); }
        (firsts, seconds)
    }
    fn partition(items: _, keeps: _) -> _ {
        let (mut kept, mut others) = (Vec::new(), Vec::new());
        for item in items { if keeps(&item) { kept.push(item); } else { others.push(item); } }
        (kept, others)
    }
    fn for_each(items: _, act: _) { for item in items { act(item); } }
    fn fold(items: _, mut folded: _, step: _) -> _ { for item in items { folded = step(folded, item); } folded }
    fn sum(items: _) -> _ { let mut sum = intrinsic::zero(); for item in items { sum += item; } sum }
    fn product(items: _) -> _ {
        let mut product = intrinsic::cast(1u8, intrinsic::zero());
        for item in items { product *= item; }
        product
    }
    fn count(items: _) -> usize { items.fold(0usize, |count, _| count + 1) }
    fn reduce(items: _, step: _) -> _ {
        let mut reduced = None;
        for item in items { reduced = Some(match reduced { Some(before) => step(before, item), None => item }); }
        reduced
    }
    fn last(items: _) -> _ { items.reduce(|_, item| item) }
    fn min(items: _) -> _ { items.reduce(|a, b| any::min(a, b)) }
    fn max(items: _) -> _ { items.reduce(|a, b| any::max(a, b)) }
    fn min_by(items: _, order: _) -> _ { items.reduce(|a, b| if order(&a, &b).is_gt() { b } else { a }) }
    fn max_by(items: _, order: _) -> _ { items.reduce(|a, b| if order(&a, &b).is_gt() { a } else { b }) }
    fn min_by_key(items: _, key: _) -> _ {
        items.map(|item| (key(&item), item)).reduce(|a, b| if b.0 < a.0 { b } else { a }).map(|own| own.1)
    }
    fn max_by_key(items: _, key: _) -> _ {
        items.map(|item| (key(&item), item)).reduce(|a, b| if b.0 < a.0 { a } else { b }).map(|own| own.1)
    }
    fn next(items: _) -> _ { for item in items { return Some(item) } None }
    fn nth(items: _, place: usize) -> _ { items.skip(place).next() }
    fn find(items: _, fits: _) -> _ { items.filter(fits).next() }
    fn find_map(items: _, change: _) -> _ { items.filter_map(change).next() }
    fn position(items: _, fits: _) -> _ { items.enumerate().find(|own| fits(own.1)).map(|own| own.0) }
    fn any(items: _, fits: _) -> bool { for item in items { if fits(item) { return true } } false }
    fn all(items: _, fits: _) -> bool { !items.any(|item| !fits(item)) }
}

mod range {
    fn contains(range: _, value: _) -> bool { intrinsic::is_within(range, value) }
}

mod iter {
    fn once(item: _) -> Yields { yield item; }
    fn zip(first: _, second: _) -> _ { first.into_iter().zip(second) }
}

mod hidden {
    fn beside(items: _, others: _) -> Yields {
        let (mut place, count) = (0usize, intrinsic::count(others));
        for item in items {
            if place == count { break }
            let other = intrinsic::item(others, intrinsic::least(place, count - 1, count));
            place = intrinsic::least(place + 1, count, count);
            yield (item, other);
        }
    }
    fn before(items: _, others: _) -> _ { hidden::beside(items, others).map(|(b, a)| (a, b)) }
    fn windows(items: _, size: usize, is_sliding: bool) -> Yields {
        if intrinsic::constant(size) == 0 { intrinsic::panic("asked for pieces of no length") }
        let (mut window, mut filled) = ([intrinsic::undefined(); size], 0usize);
        for item in items {
            window = array::sized(size, |at| if at + 1 < size { window[at + 1] } else { item });
            let is_full = filled == size - 1;
            let next = if !is_full { filled + 1 } else if is_sliding { filled } else { 0 };
            filled = intrinsic::least(next, size - 1, size);
            if is_full { yield window; }
        }
    }
}
