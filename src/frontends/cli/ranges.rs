//! Lists of whole numbers on the command line, such as `0..20` or `0,1,5..7`.

use std::ops::RangeInclusive;

use crate::Result;
use crate::base::error::refuse;

/// The numbers in the order given, without repeats. Ranges include both ends.
pub fn parse(flag: &str, text: &str, allowed: RangeInclusive<i64>, most: usize) -> Result<Vec<i64>> {
    let (mut numbers, mut seen, mut total) = (Vec::new(), std::collections::HashSet::new(), 0);
    for part in text.split(',').map(str::trim) {
        let number = |text: &str| text.trim().parse::<i128>().ok();
        let (first, last) = part.split_once("..").unwrap_or((part, part));
        let Some((first, last)) = number(first).zip(number(last)) else {
            refuse!("{flag} {text}: `{part}` isn't a whole number or a range such as 0..20");
        };
        if first > last {
            refuse!("{flag} {text}: the range is reversed; write {last}..{first}");
        }
        total = last.saturating_sub(first).saturating_add(1).saturating_add(total);
        if total > most as i128 {
            refuse!("{flag} {text}: that is too many; the limit is {most} values");
        }
        if first < (*allowed.start()).into() || last > (*allowed.end()).into() {
            refuse!("{flag} {text}: each value must be from {} to {}", allowed.start(), allowed.end());
        }
        numbers.extend((first as i64..=last as i64).filter(|number| seen.insert(*number)));
    }
    Ok(numbers)
}
