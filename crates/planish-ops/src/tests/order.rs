//! Sorts, selections and searches against those of the standard library.

use std::cmp::Ordering;
use std::fmt::Debug;

use crate::prelude::*;
use crate::{Error, Key, Target, Tuning};
use planish_gpu::Interpreter;

use super::harness::*;

/// Those of the rig, and those around a part of a CPU's sort and each size of a GPU's tile.
fn lengths(rig: &Rig) -> Vec<u32> {
    let mut lengths = if rig.is_interpreter() { lengths_around(&[48]) } else { lengths_around(&[560, 1024, 2048]) };
    let tile = rig.tuning.workgroup_size * rig.tuning.items;
    lengths.extend([tile - 1, tile, tile + 1, if rig.is_interpreter() { 4 * tile + 350 } else { 50_021 }]);
    lengths
}

/// Keys that differ in every byte, and of which many are equal.
fn repeating(seed: u64, len: u32) -> Vec<u32> {
    let pool = [&[0, u32::MAX], &random_u32s(seed, len / 4)[..]].concat();
    random_u32s(seed + 1, len).iter().map(|&pick| pool[pick as usize % pool.len()]).collect()
}

/// The indices of the keys in a stable sort.
fn argsorted<K>(keys: &[K], compare: impl Fn(&K, &K) -> Ordering) -> Vec<u32> {
    let mut indices: Vec<u32> = (0..keys.len() as u32).collect();
    indices.sort_by(|&a, &b| compare(&keys[a as usize], &keys[b as usize]));
    indices
}

fn picked<K: Copy>(keys: &[K], indices: &[u32]) -> Vec<K> {
    indices.iter().map(|&index| keys[index as usize]).collect()
}

/// Compares by `compare`, under which a NaN may equal itself.
#[track_caller]
fn assert_same_keys<K: Debug>(found: &[K], expected: &[K], compare: impl Fn(&K, &K) -> Ordering) {
    assert_eq!(found.len(), expected.len());
    let difference = found.iter().zip(expected).enumerate().find(|(_, (a, b))| compare(a, b).is_ne());
    assert!(difference.is_none(), "found and expected: {difference:?}");
}

fn check_sort<K: Key + Debug>(rig: &Rig, keys: &[K], order: Order, compare: impl Fn(&K, &K) -> Ordering) -> Result<()> {
    let (mut sorted, mut indices) = (rig.device.upload(keys)?, iota(&rig.device, keys.len() as u32).collect()?);
    sorted.sort_pairs_in(order, &mut indices)?;
    let expected = argsorted(keys, &compare);
    assert_same(&indices.download()?, &expected);
    assert_same_keys(&sorted.download()?, &picked(keys, &expected), compare);
    Ok(())
}

fn check_top_k<K: Key + Debug>(
    rig: &Rig,
    (keys, k): (&[K], u32),
    order: Order,
    compare: impl Fn(&K, &K) -> Ordering,
) -> Result<()> {
    let (top, indices) = rig.device.upload(keys)?.top_k_in(order, k)?;
    let expected = &argsorted(keys, &compare)[..keys.len().min(k as usize)];
    assert_same(&indices.download()?, expected);
    assert_same_keys(&top.download()?, &picked(keys, expected), compare);
    Ok(())
}

fn check_search<K: Key>(
    rig: &Rig,
    (keys, needles): (&[K], &[K]),
    order: Order,
    compare: impl Fn(&K, &K) -> Ordering,
) -> Result<()> {
    let keys = picked(keys, &argsorted(keys, &compare));
    let bounds = |is_before: fn(Ordering) -> bool| -> Vec<u32> {
        needles.iter().map(|needle| keys.partition_point(|key| is_before(compare(key, needle))) as u32).collect()
    };
    let (sorted, needles) = (rig.device.upload(&keys)?, rig.device.upload(needles)?);
    assert_same(&sorted.lower_bound_in(order, &needles)?.download()?, &bounds(Ordering::is_lt));
    assert_same(&sorted.upper_bound_in(order, &needles)?.download()?, &bounds(Ordering::is_le));
    Ok(())
}

/// Sorts, selects from and searches the keys.
fn check_all<K: Key + Debug>(rig: &Rig, keys: &[K], order: Order, compare: impl Fn(&K, &K) -> Ordering) -> Result<()> {
    check_sort(rig, keys, order, &compare)?;
    check_top_k(rig, (keys, keys.len() as u32 / 3), order, &compare)?;
    check_search(rig, (&keys[keys.len() / 2..], keys), order, compare)
}

#[test]
fn keys_are_sorted() -> Result<()> {
    on_every_rig(|rig| {
        for len in lengths(rig) {
            let mut keys = random_u32s(len.into(), len);
            let mut buffer = rig.device.upload(&keys)?;
            buffer.sort()?;
            keys.sort_unstable();
            assert_same(&buffer.download()?, &keys);
        }
        Ok(())
    })
}

#[test]
fn pairs_with_equal_keys_keep_their_order() -> Result<()> {
    on_every_rig(|rig| {
        lengths(rig).into_iter().try_for_each(|len| check_sort(rig, &repeating(1, len), Order::ASCENDING, u32::cmp))
    })
}

#[test]
fn keys_that_are_all_equal_or_already_in_order_are_sorted() -> Result<()> {
    on_every_rig(|rig| {
        let len = if rig.is_interpreter() { 70 } else { 9000 };
        let inputs: [fn(u32) -> u32; 4] = [|_| 0, |_| u32::MAX, |i| i, |i| !i];
        let check = |key| check_sort(rig, &(0..len).map(key).collect::<Vec<_>>(), Order::ASCENDING, u32::cmp);
        inputs.into_iter().try_for_each(check)
    })
}

/// The tile of a real GPU, with one team in a subgroup and with several.
#[test]
fn whole_tiles_are_sorted_with_wide_subgroups() -> Result<()> {
    for subgroup_size in [32, 64, 128] {
        let device = Device::interpreter(Interpreter { subgroup_size, ..Interpreter::default() });
        let mut rig = Rig { name: "a GPU's shape", device, tuning: Tuning::new(Target::Gpu) };
        rig.tuning.groups = 1;
        let (order, compare) = (Order::ASCENDING.low_bits(8), |a: &u32, b: &u32| (a % 256).cmp(&(b % 256)));
        rig.tuning.scope(|| check_sort(&rig, &random_u32s(11, 4096 + 70), order, compare))?;
    }
    Ok(())
}

#[test]
fn an_order_can_descend_and_look_at_some_bits_only() -> Result<()> {
    let test = |rig: &Rig| {
        let keys = repeating(2, if rig.is_interpreter() { 40 } else { 3000 });
        // No pass, one, an odd number, and more bits than there are.
        for bits in [0, 3, 17, 40] {
            let low = |key: &u32| u64::from(*key) % (1 << bits);
            check_all(rig, &keys, Order::ASCENDING.low_bits(bits), |a, b| low(a).cmp(&low(b)))?;
            check_all(rig, &keys, Order::DESCENDING.low_bits(bits), |a, b| low(b).cmp(&low(a)))?;
        }
        Ok(())
    };
    on_interpreters(test)?;
    on_lavapipe(test)
}

/// Words that are the ends of the integers, and floats' zeros, subnormals, infinities and NaNs, among random ones.
fn awkward_words() -> Vec<u32> {
    let positive = [0, 1, 0x7f80_0000, 0x7fc0_0000, 0x7ff0_0000, 0x7ff8_0000, 0x7fff_ffff];
    [&positive.map(|word| word | (1 << 31))[..], &repeating(3, 40), &positive].concat()
}

#[test]
fn signed_float_and_compound_keys_have_their_orders() -> Result<()> {
    let words = awkward_words();
    let test = |rig: &Rig| {
        let signed: Vec<_> = words.iter().map(|&word| word as i32).collect();
        check_all(rig, &signed, Order::ASCENDING, i32::cmp)?;
        let floats: Vec<_> = words.iter().map(|&word| f32::from_bits(word)).collect();
        check_all(rig, &floats, Order::DESCENDING, |a, b| b.total_cmp(a))?;
        let pairs: Vec<_> = signed.iter().zip(words.iter().rev()).map(|(&a, &b)| (b % 3 == 0, a)).collect();
        check_all(rig, &pairs, Order::DESCENDING, |a, b| b.cmp(a))
    };
    on_interpreters(test)?;
    on_lavapipe(test)
}

#[test]
fn keys_of_64_bits_have_their_orders() -> Result<()> {
    let highs = awkward_words();
    let lows = (0..).map(|i: u64| [0, 1, 1 << 31, u32::MAX.into()][i as usize % 4]);
    let wide: Vec<u64> = highs.iter().zip(lows).map(|(&high, low)| (u64::from(high) << 32) | low).collect();
    let test = |rig: &Rig| {
        check_all(rig, &wide, Order::ASCENDING.low_bits(35), |a, b| (a << 29).cmp(&(b << 29)))?;
        let signed: Vec<_> = wide.iter().map(|&bits| bits as i64).collect();
        check_sort(rig, &signed, Order::DESCENDING, |a, b| b.cmp(a))?;
        let floats: Vec<_> = wide.iter().map(|&bits| f64::from_bits(bits)).collect();
        check_sort(rig, &floats, Order::ASCENDING, f64::total_cmp)
    };
    on_interpreters(test)?;
    on_lavapipe(test)
}

#[test]
fn values_of_any_type_move_with_their_keys() -> Result<()> {
    on_every_rig(|rig| {
        let keys = repeating(4, if rig.is_interpreter() { 60 } else { 3000 });
        let values: Vec<_> = (0..keys.len() as i32).map(|i| (i % 3 == 0, Vector([i as f32; 3]), [i, -i])).collect();
        let mut moved = rig.device.upload(&values)?;
        rig.device.upload(&keys)?.sort_pairs(&mut moved)?;
        assert_same(&moved.download()?, &picked(&values, &argsorted(&keys, u32::cmp)));
        Ok(())
    })
}

#[test]
fn values_of_16_and_64_bits_move_whole() -> Result<()> {
    on_interpreters(|rig| {
        let keys = repeating(12, 30);
        let value = |&key: &u32| (f16::from_bits(key as u16 % 0x7c00), -i64::from(key) << 20, 1.0 / f64::from(key));
        let values: Vec<_> = keys.iter().map(value).collect();
        let mut moved = rig.device.upload(&values)?;
        rig.device.upload(&keys)?.sort_pairs(&mut moved)?;
        assert_same(&moved.download()?, &picked(&values, &argsorted(&keys, u32::cmp)));
        Ok(())
    })
}

#[test]
fn argsort_leaves_the_keys_as_they_are() -> Result<()> {
    on_every_rig(|rig| {
        for keys in [0, 1, 100].map(|len| repeating(5, len)) {
            let buffer = rig.device.upload(&keys)?;
            assert_same(&buffer.argsort()?.download()?, &argsorted(&keys, u32::cmp));
            assert_same(&buffer.download()?, &keys);
        }
        Ok(())
    })
}

#[test]
fn top_k_takes_the_earlier_of_equal_keys() -> Result<()> {
    on_every_rig(|rig| {
        let check = |keys: &[u32], k| check_top_k(rig, (keys, k), Order::DESCENDING, |a, b| b.cmp(a));
        rig.lengths().into_iter().try_for_each(|len| check(&repeating(6, len), 7))?;
        [0, 1, 29, 30, u32::MAX].into_iter().try_for_each(|k| check(&repeating(7, 30), k))?;
        check(&[5; 40], 9)
    })
}

#[test]
fn a_search_finds_both_ends_of_the_equal_keys() -> Result<()> {
    on_every_rig(|rig| {
        for len in rig.lengths() {
            let keys = repeating(8, len);
            let some = keys.iter().chain(&[0]).rev().take(90);
            let needles: Vec<_> = some.flat_map(|&key| [key.wrapping_sub(1), key, key.wrapping_add(1)]).collect();
            check_search(rig, (&keys, &needles), Order::ASCENDING, u32::cmp)?;
        }
        check_search(rig, (&[1, 2], &[]), Order::ASCENDING, u32::cmp)?;
        let (unsorted, needles) = (rig.device.upload(&random_u32s(9, 50))?, rig.device.upload(&random_u32s(10, 50))?);
        assert!(unsorted.upper_bound(&needles)?.download()?.iter().all(|&bound| bound <= 50));
        Ok(())
    })
}

#[test]
fn keys_and_values_must_be_as_many() -> Result<()> {
    on_interpreters(|rig| {
        let mut keys = rig.device.upload(&[3, 1, 2])?;
        let result = keys.sort_pairs(&mut rig.device.zeros::<f32>(2)?);
        assert!(matches!(result, Err(Error::Shape { operation: "sort_pairs", expected: 3, found: 2, .. })));
        assert_same(&keys.download()?, &[3u32, 1, 2]);
        Ok(())
    })
}

/// A comparison sort of so many is slow without optimisation. So these keys are a known permutation of a sorted list.
#[test]
fn a_huge_buffer_is_sorted_selected_from_and_searched() -> Result<()> {
    /// It is prime to `HUGE`, and neighbours in the input come far apart.
    const STEP: u32 = 10_368_899;
    /// Each key comes twice, and the keys spread over all 32 bits.
    fn key_at(place: u32) -> u32 {
        place / 2 * 511
    }
    let (mut keys, mut sorted) = (vec![0; HUGE as usize], vec![0; HUGE as usize]);
    let (mut indices, mut place) = (vec![u32::MAX; HUGE as usize], 0);
    for index in 0..HUGE {
        (keys[index as usize], sorted[index as usize]) = (key_at(place), key_at(index));
        let first = place as usize & !1;
        let own = first + usize::from(indices[first] != u32::MAX);
        (indices[own], place) = (index, (place + STEP) % HUGE);
    }
    on_both_targets(|rig| {
        let mut buffer = rig.device.upload(&keys)?;
        buffer.sort()?;
        assert_same(&buffer.download()?, &sorted);
        Ok(())
    })?;
    on_lavapipe(|rig| {
        let buffer = rig.device.upload(&keys)?;
        assert_same(&buffer.argsort()?.download()?, &indices);
        let (least, their_indices) = buffer.top_k_in(Order::ASCENDING, 1001)?;
        assert_same(&least.download()?, &sorted[..1001]);
        assert_same(&their_indices.download()?, &indices[..1001]);

        let places = [0, 1, 1 << 24, HUGE - 1];
        let bounds = rig.device.upload(&sorted)?.lower_bound(&rig.device.upload(&places.map(key_at))?)?;
        assert_same(&bounds.download()?, &places.map(|place| place & !1));
        let bounds = rig.device.upload(&[1 << 24])?.upper_bound(iota(&rig.device, HUGE))?;
        assert_same(&bounds.download()?, &[vec![0; 1 << 24], vec![1; HUGE as usize - (1 << 24)]].concat());
        Ok(())
    })
}
