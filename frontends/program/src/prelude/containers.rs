// Options, arrays, vectors and streams. `numbers.rs` says how this file is read.

/// A `Result` is one too, whose error says nothing.
enum Option { None, Some(_) }

mod Option {
    fn is_some(option: _) -> bool { matches!(option, Some(_)) }
    fn is_none(option: _) -> bool { !option.is_some() }
    fn is_ok(option: _) -> bool { option.is_some() }
    fn is_err(option: _) -> bool { option.is_none() }
    fn ok(option: _) -> _ { option }
    fn copied(option: _) -> _ { option }
    fn cloned(option: _) -> _ { option }
    fn unwrap(option: _) -> _ {
        let _ = if option.is_none() { intrinsic::panic("unwrapped what has no value") };
        intrinsic::payload(option)
    }
    fn expect(option: _, _: _) -> _ { option.unwrap() }
    fn unwrap_or(option: _, other: _) -> _ { match option { Some(value) => value, None => other } }
    fn unwrap_or_else(option: _, make: _) -> _ { match option { Some(value) => value, None => make() } }
    fn unwrap_or_default(option: _) -> _ { option.unwrap_or(intrinsic::cast(0u8, intrinsic::zero())) }
    fn map_or(option: _, other: _, change: _) -> _ { match option { Some(value) => change(value), None => other } }
    fn map(option: _, change: _) -> _ { option.map_or(None, |value| Some(change(value))) }
    fn and_then(option: _, change: _) -> _ { option.map_or(None, change) }
    fn is_some_and(option: _, fits: _) -> bool { option.map_or(false, fits) }
    fn is_none_or(option: _, fits: _) -> bool { option.map_or(true, fits) }
    fn filter(option: _, keeps: _) -> _ { if option.is_some_and(keeps) { option } else { None } }
    fn or(option: _, other: _) -> _ { if option.is_some() { option } else { other } }
    fn take(option: &mut _) -> _ { mem::replace(option, None) }
    fn replace(option: &mut _, value: _) -> _ { mem::replace(option, Some(value)) }
    fn into_iter(option: _) -> Yields { if let Some(value) = option { yield value; } }
    fn iter(option: _) -> _ { option.into_iter() }
}

/// Of arrays, vectors and streams alike.
mod sequence {
    fn len(items: &_) -> usize { intrinsic::length(items) }
    fn is_empty(items: &_) -> bool { items.len() == 0 }
    fn iter(items: &_) -> Yields { for item in items { yield item; } }
    fn into_iter(items: &_) -> _ { items.iter() }
    fn as_slice(items: &_) -> _ { items }
    fn to_vec(items: &_) -> _ { items.iter().collect() }
    fn first(items: &_) -> _ { items.iter().next() }
    fn last(items: &_) -> _ { items.iter().last() }
    fn contains(items: &_, wanted: _) -> bool { items.iter().any(|item| item == wanted) }
    fn windows(items: &_, size: usize) -> _ { hidden::windows(items, size, true) }
    fn chunks_exact(items: &_, size: usize) -> _ { hidden::windows(items, size, false) }
    fn try_into(items: _) -> _ { Some(intrinsic::array(items)) }
}

mod vector {
    fn new() -> _ { intrinsic::list() }
    fn from(items: _) -> _ { items.to_vec() }
    fn clone(list: &_) -> _ { list.to_vec() }
    fn to_owned(list: &_) -> _ { list.to_vec() }
    fn push(list: &_, item: _) { intrinsic::push(list, item) }
    fn extend(list: &_, items: _) { for item in items { list.push(item); } }
    fn extend_from_slice(list: &_, items: _) { list.extend(items) }
}

mod array {
    fn iter(items: &_) -> _ { intrinsic::iterator(items) }
    fn into_iter(items: _) -> _ { intrinsic::iterator(items) }
    fn iter_mut(items: &mut _) -> _ { intrinsic::iterator(items) }
    fn get(items: &_, at: usize) -> _ { if at < items.len() { Some(items[at]) } else { None } }
    fn get_mut(items: &mut _, at: usize) -> _ { if at < items.len() { Some(&mut items[at]) } else { None } }
    fn last(items: &_) -> _ { items.get(items.len() - 1) }
    fn map(items: _, change: _) -> _ { array::sized(items.len(), |at| change(items[at])) }
    fn sized(count: usize, make: _) -> _ {
        let (mut items, mut at) = ([intrinsic::undefined(); count], 0usize);
        while at < count { items[at] = make(at); at += 1; }
        items
    }
    fn fill(items: &mut _, value: _) { *items = [value; items.len()]; }
    fn swap(items: &mut _, a: usize, b: usize) { (items[a], items[b]) = (items[b], items[a]); }
    fn reverse(items: &mut _) { *items = array::sized(items.len(), |at| items[items.len() - 1 - at]); }
    fn rotate_left(items: &mut _, places: usize) {
        if places > items.len() { intrinsic::panic("rotated by more than the length") }
        *items = array::sized(items.len(), |at| items[(at + places) % items.len()]);
    }
    fn rotate_right(items: &mut _, places: usize) { items.rotate_left(items.len() - places) }
    fn copy_from_slice(items: &mut _, others: _) {
        if items.len() != others.len() { intrinsic::panic("copied a slice of another length") }
        *items = array::sized(items.len(), |at| others[at]);
    }
    fn copy_within(items: &mut _, range: _, to: usize) {
        let moved = intrinsic::array(items[range]);
        items[to..to + moved.len()].copy_from_slice(&moved);
    }
    fn sort_unstable(items: &mut _) { items.sort() }
    /// By odd and even transpositions, which keep equal items in their order.
    fn sort(items: &mut _) {
        let mut round = 0usize;
        while round < items.len() {
            let mut at = round % 2;
            while at + 1 < items.len() {
                let (a, b) = (items[at], items[at + 1]);
                (items[at], items[at + 1]) = if b < a { (b, a) } else { (a, b) };
                at += 2;
            }
            round += 1;
        }
    }
}
