//! Element-wise operations, and what they fuse into: reductions, scans and histograms.

use super::*;

pub const ELEMENT_WISE: Family = &[
    // The device's own copy, which shows how fast its memory is.
    ("copy", |device, len| {
        let x = random_floats(1, len);
        let expected = exactly(&x);
        Case::new(device, x, expected, |x| Ok(x.try_clone()?))
    }),
    ("fill", |device, len| {
        let owner = device.clone();
        let operation = move || fill(&owner, 7u32, len as u32).collect();
        Ok(Case::on_device(device, amount(len), exactly(&vec![7u32; len]), operation))
    }),
    ("iota", |device, len| {
        let (owner, expected) = (device.clone(), exactly(&Vec::from_iter(0..len as u32)));
        Ok(Case::on_device(device, amount(len), expected, move || iota(&owner, len as u32).collect()))
    }),
    ("zip and map", |device, len| {
        let (x, y) = (random_floats(1, len), random_floats(2, len));
        let expected = about(wide(&x).zip(wide(&y)).map(|(x, y)| 2.5 * x + y));
        Case::new(device, (x, y), expected, |(x, y)| x.zip(y).map_with(2.5f32, |(x, y), a| a * x + y).collect())
    }),
];

pub const REDUCE: Family = &[
    ("sum", |device, len| {
        let x = random_words(1, len, ..);
        let expected = exactly(&[wrapping_sum(&x)]);
        Case::new(device, x, expected, |x| x.sum())
    }),
    ("fused sum of (a - b)²", |device, len| {
        let (a, b) = (random_floats(1, len), random_floats(2, len));
        let expected = about([wide(&a).zip(wide(&b)).map(|(a, b)| (a - b) * (a - b)).sum()]);
        Case::new(device, (a, b), expected, |(a, b)| a.zip(b).map(|(a, b)| (a - b) * (a - b)).sum())
    }),
    ("min", |device, len| {
        let x = random_words(1, len, ..);
        let expected = exactly(x.iter().copied().min().as_slice());
        Case::new(device, x, expected, |x| x.min())
    }),
    ("max", |device, len| {
        let x = random_words(1, len, ..);
        let expected = exactly(x.iter().copied().max().as_slice());
        Case::new(device, x, expected, |x| x.max())
    }),
    ("any", |device, len| {
        let expected = exactly(&[true]);
        Case::new(device, one_zero(len), expected, |x| x.any(|x| x.eq(0)))
    }),
    ("all", |device, len| {
        let expected = exactly(&[false]);
        Case::new(device, one_zero(len), expected, |x| x.all(|x| x.gt(0)))
    }),
    ("count matches", |device, len| {
        let x = random_words(1, len, ..);
        let expected = exactly(&[x.iter().filter(|&&x| x < 1 << 30).count() as u32]);
        Case::new(device, x, expected, |x| x.count(|x| x.lt(1 << 30)))
    }),
    ("argmin", |device, len| {
        let x = random_words(1, len, ..);
        let expected = exactly((0u32..).zip(x.iter().copied()).min_by_key(|&(_, x)| x).as_slice());
        Case::new(device, x, expected, |x| x.argmin())
    }),
    ("argmax", |device, len| {
        let x = random_words(1, len, ..);
        let expected = exactly((0u32..).zip(x.iter().copied()).min_by_key(|&(_, x)| !x).as_slice());
        Case::new(device, x, expected, |x| x.argmax())
    }),
    // Each element stands for the function `v * odd + x`. Composing these does not commute.
    ("custom reduce", |device, len| {
        let x = random_words(1, len, ..);
        let then = |(a, b): (u32, u32), &x: &u32| (a.wrapping_mul(x | 1), b.wrapping_mul(x | 1).wrapping_add(x));
        let (a, b) = x.iter().fold((1, 0), then);
        let compose = operator(|| vec2(1u32, 0u32), |f, g| vec2(f.x() * g.x(), f.y() * g.x() + g.y()));
        Case::new(device, x, exactly(&[a, b]), move |x| x.map(|x| vec2(x | 1, x)).reduce(compose))
    }),
    ("segmented reduce", |device, len| {
        let (x, offsets) = (random_words(1, len, ..), random_offsets(2, len, len / 100));
        let expected = exactly(&Vec::from_iter(ranges(&offsets).map(|range| wrapping_sum(&x[range]))));
        Case::new(device, (x, offsets), expected, |(x, offsets)| x.segmented_reduce(offsets, Sum))
    }),
    ("mean", |device, len| {
        let x = random_floats(1, len);
        let expected = about([wide(&x).sum::<f64>() / len as f64]);
        Case::new(device, x, expected, |x| x.mean())
    }),
    ("variance", |device, len| {
        let x = random_floats(1, len);
        let expected = about([mean_and_variance(&x).1]);
        Case::new(device, x, expected, |x| x.variance())
    }),
];

pub const SCAN: Family = &[
    ("inclusive scan", |device, len| {
        let x = random_words(1, len, ..);
        let expected = exactly(&running_sums(&x, |_| false));
        Case::new(device, x, expected, |x| x.inclusive_scan(Sum))
    }),
    ("exclusive scan", |device, len| {
        let x = random_words(1, len, ..);
        let expected = exactly(&[&[0], &running_sums(&x, |_| false)[..len - 1]].concat());
        Case::new(device, x, expected, |x| x.exclusive_scan(Sum))
    }),
    ("segmented scan", |device, len| {
        let x = random_words(1, len, ..);
        let expected = exactly(&running_sums(&x, |x| x % 128 == 0));
        Case::new(device, x, expected, |x| x.segmented_inclusive_scan(x.map(|x| (x % 128).eq(0)), Sum))
    }),
];

pub const COUNT: Family = &[("histogram", |device, len| {
    let (x, mut bins) = (random_words(1, len, ..256), [0u32; 256]);
    x.iter().for_each(|&x| bins[x as usize] += 1);
    Case::new(device, x, exactly(&bins), |x| x.histogram(256))
})];

fn wrapping_sum(items: &[u32]) -> u32 {
    items.iter().fold(0, |sum, &item| sum.wrapping_add(item))
}

fn running_sums(items: &[u32], restarts: impl Fn(u32) -> bool) -> Vec<u32> {
    let mut sum = 0;
    let add = |&item: &u32| {
        sum = if restarts(item) { item } else { item.wrapping_add(sum) };
        sum
    };
    items.iter().map(add).collect()
}

/// Words of which only one, near the end, is zero.
fn one_zero(len: usize) -> Vec<u32> {
    let mut words = random_words(1, len, 1..);
    words[len - 5] = 0;
    words
}
