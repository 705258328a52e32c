use crate::prelude::*;
use planish_gpu::Vector;

use super::harness::*;
use super::workgroup::{compose, compose_on_host, random_affines};

fn wrapping_sum(numbers: &[u32]) -> u32 {
    numbers.iter().fold(0, |sum, &x| sum.wrapping_add(x))
}

/// The rig's own, and those around a CPU's strip, a workgroup's strips and a strip of strips.
fn lengths(rig: &Rig) -> Vec<u32> {
    [rig.lengths(), lengths_around(if rig.is_interpreter() { &[5, 25, 100] } else { &[32, 1024, 4096] })].concat()
}

#[test]
fn sums_and_ordered_folds_match_iterators() -> Result<()> {
    on_every_rig(|rig| {
        for len in lengths(rig) {
            let (numbers, maps) = (random_u32s(3, len), random_affines(len));
            assert_eq!(rig.device.upload(&numbers)?.sum()?.get()?, wrapping_sum(&numbers), "of {len}");
            let composed = rig.device.upload(&maps)?.reduce(compose())?.get()?;
            assert_eq!(composed, maps.into_iter().fold((1, 0), compose_on_host), "of {len}");
        }
        Ok(())
    })
}

#[test]
fn extremes_pass_over_nan_and_find_the_first() -> Result<()> {
    on_every_rig(|rig| {
        let random = |len| random_u32s(4, len).into_iter().map(|x| if x % 7 == 0 { f32::NAN } else { (x % 99) as f32 });
        let odd = [vec![f32::NAN; 3], vec![f32::NAN, f32::INFINITY, f32::INFINITY], vec![f32::NEG_INFINITY; 2]];
        for values in rig.lengths().into_iter().map(|len| random(len).collect()).chain(odd) {
            let least = values.iter().copied().fold(f32::INFINITY, f32::min);
            let greatest = values.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            let first = |value| (values.iter().position(|&x| x == value).map_or(u32::MAX, |i| i as u32), value);
            let x = rig.device.upload(&values)?;
            assert_eq!((x.min()?.get()?, x.max()?.get()?), (least, greatest), "of {}", values.len());
            assert_eq!(
                (x.argmin()?.get()?, x.argmax()?.get()?),
                (first(least), first(greatest)),
                "of {}",
                values.len()
            );
        }
        Ok(())
    })
}

#[test]
fn any_all_and_count_see_the_last_element() -> Result<()> {
    on_every_rig(|rig| {
        for len in rig.lengths() {
            for bound in [len, len.saturating_sub(1)] {
                let pairs = iota(&rig.device, len).with(bound);
                assert_eq!(pairs.any(|(i, bound)| i.ge(bound))?.get()?, (0..len).any(|i| i >= bound));
                assert_eq!(pairs.all(|(i, bound)| i.lt(bound))?.get()?, (0..len).all(|i| i < bound));
                assert_eq!(pairs.count(|(i, bound)| i.lt(bound))?.get()?, bound);
            }
        }
        Ok(())
    })
}

#[test]
fn each_operator_has_its_identity() -> Result<()> {
    on_interpreters(|rig| {
        for values in [&[][..], &[-7, 13, -3, 29]] {
            let (x, each) = (rig.device.upload(values)?, || values.iter().copied());
            assert_eq!(x.reduce(Product)?.get()?, each().product::<i32>());
            assert_eq!(x.reduce(And)?.get()?, each().fold(-1, |a, b| a & b));
            assert_eq!(x.reduce(Or)?.get()?, each().fold(0, |a, b| a | b));
            assert_eq!(x.reduce(Xor)?.get()?, each().fold(0, |a, b| a ^ b));
            assert_eq!(x.min()?.get()?, each().min().unwrap_or(i32::MAX));
            assert_eq!(x.max()?.get()?, each().max().unwrap_or(i32::MIN));
            let farthest = operator(|| val(0i32), |a, b| a.abs().max(b.abs())).commutative();
            assert_eq!(x.reduce(farthest)?.get()?, each().map(i32::abs).max().unwrap_or(0));
        }
        assert_eq!(rig.device.upload(&[u32::MAX; 2])?.argmin()?.get()?, (0, u32::MAX));
        Ok(())
    })
}

#[test]
fn wide_types_are_summed() -> Result<()> {
    on_every_rig(|rig| {
        let numbers = random_u32s(5, 1000);
        let x = rig.device.upload(&numbers)?;
        let vector = Vector([wrapping_sum(&numbers), 1000, 2000]);
        assert_eq!(x.map(|x| vec3::<u32>(x, 1, 2)).sum()?.get()?, vector);
        if rig.has_int64() {
            assert_eq!(x.map(|x| x.cast::<u64>()).sum()?.get()?, numbers.iter().map(|&x| u64::from(x)).sum());
        }
        Ok(())
    })
}

fn exact_moments(values: &[f32]) -> (f64, f64) {
    let mean = values.iter().map(|&x| f64::from(x)).sum::<f64>() / values.len() as f64;
    (mean, values.iter().map(|&x| (f64::from(x) - mean).powi(2)).sum::<f64>() / values.len() as f64)
}

#[track_caller]
fn assert_moments(device: &Device, values: &[f32]) -> Result<()> {
    let (mean, variance) = device.upload(values)?.mean_and_variance()?;
    for (found, exact) in [mean.get()?, variance.get()?].into_iter().zip(<[f64; 2]>::from(exact_moments(values))) {
        let is_close = (f64::from(found) - exact).abs() <= exact.abs() * 1e-5 || (found.is_nan() && exact.is_nan());
        assert!(is_close, "{found} should be {exact}, of {} elements", values.len());
    }
    Ok(())
}

#[test]
fn the_variance_survives_a_large_mean() -> Result<()> {
    on_every_rig(|rig| {
        for len in rig.lengths() {
            assert_moments(&rig.device, &random_f32s(6, len).iter().map(|x| x + 1e6).collect::<Vec<_>>())?;
        }
        assert_moments(&rig.device, &[1.0, f32::NAN])?;
        let of_equals = rig.device.upload(&[0.1f32; 777])?.variance()?.get()?;
        assert!((0.0..1e-18).contains(&of_equals), "{of_equals}");
        Ok(())
    })
}

#[test]
fn segments_of_any_size_and_malformed_offsets_are_folded_in_order() -> Result<()> {
    on_every_rig(|rig| {
        for len in lengths(rig) {
            let (maps, mut offsets) = (random_affines(len), random_u32s(7, 40));
            offsets.iter_mut().for_each(|offset| *offset = (*offset % (len + 1)) >> (*offset >> 29));
            offsets[..30].sort_unstable();
            offsets.extend([0, len, len, 1, len + 1, 2, u32::MAX, u32::MAX - 1]);
            let expected = offsets.windows(2).map(|ends| {
                let segment = maps.get(ends[0] as usize..ends[1].min(len) as usize).unwrap_or_default();
                segment.iter().copied().fold((1, 0), compose_on_host)
            });
            let found = rig.device.upload(&maps)?.segmented_reduce(&rig.device.upload(&offsets)?, compose())?;
            assert_same(&found.download()?, &expected.collect::<Vec<_>>());
        }
        Ok(())
    })
}

#[test]
fn there_is_one_offset_more_than_segments() -> Result<()> {
    on_interpreters(|rig| {
        let sums = |offsets| iota(&rig.device, 5).segmented_reduce(iota(&rig.device, offsets), Sum);
        assert!(sums(0).unwrap_err().to_string().starts_with("segmented_reduce: there are no offsets"));
        assert!(sums(1)?.is_empty());
        Ok(())
    })
}

#[test]
fn huge_sequences_are_reduced() -> Result<()> {
    let numbers = huge_u32s();
    let (sum, least, greatest) = (wrapping_sum(numbers), numbers.iter().min(), numbers.iter().max());
    let first = |value| numbers.iter().position(|x| Some(x) == value).map(|i| (i as u32, numbers[i]));
    let (first_least, first_greatest) = (first(least), first(greatest));
    on_both_targets(|rig| {
        let x = rig.device.upload(numbers)?;
        assert_eq!(x.sum()?.get()?, sum);
        let last = operator(|| val(0u32), |earlier, later| later.eq(0).select(earlier, later));
        assert_eq!(Some(&x.reduce(last)?.get()?), numbers.last());
        let sums = x.segmented_reduce(&rig.device.upload(&[0, 1, HUGE - 1, HUGE])?, Sum)?.download()?;
        assert_eq!((sums[0], wrapping_sum(&sums), sums[2]), (numbers[0], sum, numbers[HUGE as usize - 1]));
        Ok(())
    })?;
    on_lavapipe(|rig| {
        let (x, indices) = (rig.device.upload(numbers)?, iota(&rig.device, HUGE));
        assert_eq!((Some(&x.min()?.get()?), Some(&x.max()?.get()?)), (least, greatest));
        assert_eq!((Some(x.argmin()?.get()?), Some(x.argmax()?.get()?)), (first_least, first_greatest));
        assert_eq!(indices.count(|i| (i % 3).eq(0))?.get()?, HUGE.div_ceil(3));
        assert!(indices.any(|i| i.eq(HUGE - 1))?.get()? && !indices.all(|i| i.ne(HUGE - 1))?.get()?);

        // The numbers under n have the variance (n² - 1) / 12.
        let (mean, variance) = indices.map(|i| i.cast::<f32>()).mean_and_variance()?;
        let n = f64::from(HUGE);
        assert!((f64::from(mean.get()?) / ((n - 1.0) / 2.0) - 1.0).abs() < 1e-6);
        assert!((f64::from(variance.get()?) / ((n * n - 1.0) / 12.0) - 1.0).abs() < 1e-6);
        Ok(())
    })
}
