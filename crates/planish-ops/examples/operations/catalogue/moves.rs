//! Moving and sorting. An operation that works in place is given a copy, which counts in its time.

use std::cmp::{Ordering, Reverse};

use planish_ops::Key;

use super::*;

pub const MOVE: Family = &[
    ("gather", |device, len| {
        let (x, indices) = (random_words(1, len, ..), random_words(2, len, ..len as u32));
        let expected = exactly(&Vec::from_iter(indices.iter().map(|&index| x[index as usize])));
        Case::new(device, (x, indices), expected, |(x, indices)| x.gather(indices).collect())
    }),
    ("scatter", |device, len| {
        let (x, indices, mut target) = (random_words(1, len, ..), random_words(2, len, ..len as u32), vec![0; len]);
        indices.iter().zip(&x).for_each(|(&index, &x)| target[index as usize] = x);
        Case::new(device, (x, indices), exactly(&target), |(x, indices)| {
            let mut target = x.device().zeros(x.len())?;
            x.scatter(indices, &mut target)?;
            Ok(target)
        })
    }),
    ("transpose", |device, len| {
        let side = len.isqrt();
        let x = random_words(1, side * side, ..);
        let expected = exactly(&Vec::from_iter((0..side * side).map(|i| x[i % side * side + i / side])));
        let case = Case::new(device, x, expected, move |x| x.transpose(side as u32, side as u32))?;
        Ok(case.sized(format!("{side} × {side}")))
    }),
    ("compact", |device, len| {
        let x = random_words(1, len, ..);
        let expected = exactly(&Vec::from_iter(x.iter().copied().filter(|&x| x < 1 << 31)));
        Case::new(device, x, expected, |x| x.compact(|x| x.lt(1 << 31)))
    }),
    ("partition", |device, len| {
        let x = random_words(1, len, ..);
        let (low, high): (Vec<u32>, Vec<u32>) = x.iter().partition(|&&x| x < 1 << 31);
        let expected = exactly(&[&low[..], &high].concat()).and(&[low.len() as u32]);
        Case::new(device, x, expected, |x| x.partition(|x| x.lt(1 << 31)))
    }),
    ("unique", |device, len| {
        let x = random_words(1, len, ..2);
        let mut unique = x.clone();
        unique.dedup();
        Case::new(device, x, exactly(&unique), |x| x.unique())
    }),
    ("run-length encode", |device, len| {
        let x = random_words(1, len, ..2);
        let (values, lengths): (Vec<u32>, Vec<u32>) = x.chunk_by(u32::eq).map(|run| (run[0], run.len() as u32)).unzip();
        let expected = exactly(&values).and(&lengths);
        Case::new(device, x, expected, |x| x.run_length_encode().map(|runs| (runs.values, runs.lengths)))
    }),
];

pub const ORDER: Family = &[
    ("sort", |device, len| sort(device, random_words(1, len, ..), u32::cmp)),
    ("sort signed", |device, len| {
        sort(device, random_words(1, len, ..).into_iter().map(u32::cast_signed).collect(), i32::cmp)
    }),
    ("sort floats", |device, len| {
        sort(device, random_floats(1, len).into_iter().map(|x| x - 0.5).collect(), f32::total_cmp)
    }),
    ("sort pairs", |device, len| {
        let keys = random_words(1, len, ..);
        let (sorted, indices) = sorted_with_indices(&keys);
        Case::new(device, (keys, Vec::from_iter(0..len as u32)), exactly(&sorted).and(&indices), |(keys, values)| {
            let (mut keys, mut values) = (keys.try_clone()?, values.try_clone()?);
            keys.sort_pairs(&mut values)?;
            Ok((keys, values))
        })
    }),
    ("argsort", |device, len| {
        let keys = random_words(1, len, ..);
        let expected = exactly(&sorted_with_indices(&keys).1);
        Case::new(device, keys, expected, |keys| keys.argsort())
    }),
    ("top 100", |device, len| {
        let keys = random_words(1, len, ..);
        let mut pairs = Vec::from_iter(keys.iter().map(|&key| Reverse(key)).zip(0u32..));
        let first = pairs.select_nth_unstable(100).0;
        first.sort_unstable();
        let (top, indices): (Vec<u32>, Vec<u32>) = first.iter().map(|&(Reverse(key), index)| (key, index)).unzip();
        Case::new(device, keys, exactly(&top).and(&indices), |keys| keys.top_k(100))
    }),
    ("binary search", |device, len| {
        let (keys, needles) =
            (Vec::from_iter((0..len as u32).map(|i| i * 3)), random_words(1, len / 16, ..len as u32 * 3));
        let places = needles.iter().map(|&needle| keys.partition_point(|&key| key < needle) as u32);
        let expected = exactly(&Vec::from_iter(places));
        let case = Case::new(device, (keys, needles), expected, |(keys, needles)| keys.lower_bound(needles))?;
        Ok(case.sized(format!("{} in {}", amount(len / 16), amount(len))))
    }),
];

fn sort<K: Key>(device: &Device, keys: Vec<K>, compare: impl Fn(&K, &K) -> Ordering) -> Result<Case> {
    let mut sorted = keys.clone();
    sorted.sort_unstable_by(compare);
    Case::new(device, keys, exactly(&sorted), |keys| {
        let mut keys = keys.try_clone()?;
        keys.sort()?;
        Ok(keys)
    })
}

/// Equal keys keep their order.
fn sorted_with_indices(keys: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let mut pairs = Vec::from_iter((0u64..).zip(keys).map(|(index, &key)| u64::from(key) << 32 | index));
    pairs.sort_unstable();
    pairs.into_iter().map(|pair| ((pair >> 32) as u32, pair as u32)).unzip()
}
