use crate::prelude::*;
use crate::{Target, Tuning};

use super::harness::*;
use super::workgroup::{compose, compose_on_host, random_affines};

/// The rig's own, and those around each size that a scan's tile or strips may have.
fn lengths(rig: &Rig) -> Vec<u32> {
    let Tuning { target, workgroup_size: lanes, items, .. } = rig.tuning;
    let sizes = match target {
        Target::Gpu => (3..=items.min(19)).step_by(2).map(|items| lanes * items).collect(),
        Target::Cpu => vec![items.min(32), items.min(32).pow(2), lanes * items.min(32) * items.min(16)],
    };
    [rig.lengths(), lengths_around(&sizes)].concat()
}

/// The fold before each element, and after the last.
fn prefixes<T: Copy>(items: &[T], identity: T, combine: impl Fn(T, T) -> T) -> Vec<T> {
    let inclusive = items.iter().scan(identity, |so_far, &item| {
        *so_far = combine(*so_far, item);
        Some(*so_far)
    });
    [identity].into_iter().chain(inclusive).collect()
}

fn check_plain_scans(rig: &Rig) -> Result<()> {
    for len in lengths(rig) {
        let (numbers, maps) = (random_u32s(8, len), random_affines(len));
        let sums = rig.device.upload(&numbers)?.exclusive_scan(Sum)?.download()?;
        assert_same(&sums, &prefixes(&numbers, 0, u32::wrapping_add)[..len as usize]);
        let composed = rig.device.upload(&maps)?.inclusive_scan(compose())?.download()?;
        assert_same(&composed, &prefixes(&maps, (1, 0), compose_on_host)[1..]);
    }
    Ok(())
}

#[test]
fn scans_match_iterators() -> Result<()> {
    on_every_rig(check_plain_scans)
}

#[test]
fn a_gpu_can_scan_in_two_passes() -> Result<()> {
    on_every_rig(|rig| {
        let mut tuning = rig.tuning;
        tuning.single_pass = false;
        if rig.tuning.single_pass { tuning.scope(|| check_plain_scans(rig)) } else { Ok(()) }
    })
}

/// With few lanes, a run of totals is longer than a workgroup sees at once.
#[test]
fn late_tiles_are_folded_by_those_that_wait() -> Result<()> {
    on_lavapipe(|rig| {
        let mut tuning = Tuning::new(Target::Gpu);
        (tuning.workgroup_size, tuning.items, tuning.stalls) = (8, 3, true);
        let maps = random_affines(200_000);
        let composed = tuning.scope(|| rig.device.upload(&maps)?.inclusive_scan(compose()))?;
        assert_same(&composed.download()?, &prefixes(&maps, (1, 0), compose_on_host)[1..]);
        Ok(())
    })
}

#[test]
fn segments_start_anew() -> Result<()> {
    on_every_rig(|rig| {
        for (len, rarity) in lengths(rig).into_iter().zip([1, 3, 700, 40, 9000].into_iter().cycle()) {
            let (numbers, heads) = (random_u32s(9, len), random_u32s(10, len));
            let heads: Vec<bool> = heads.iter().map(|x| x % rarity == 0).collect();
            let (mut exclusive, mut inclusive) = (Vec::new(), Vec::new());
            for (&x, &is_head) in numbers.iter().zip(&heads) {
                let before = inclusive.last().copied().filter(|_| !is_head).unwrap_or(0);
                exclusive.push(before);
                inclusive.push(x.wrapping_add(before));
            }
            let (x, heads) = (rig.device.upload(&numbers)?, rig.device.upload(&heads)?);
            assert_same(&x.segmented_inclusive_scan(&heads, Sum)?.download()?, &inclusive);
            assert_same(&x.segmented_exclusive_scan(&heads, Sum)?.download()?, &exclusive);
        }
        Ok(())
    })
}

#[test]
fn floats_and_wide_types_pass_between_tiles() -> Result<()> {
    on_every_rig(|rig| {
        let len = if rig.is_interpreter() { 700 } else { 20_000 };
        let floats = random_f32s(11, len);
        let least = rig.device.upload(&floats)?.exclusive_scan(Min)?.download()?;
        assert_same(&least, &prefixes(&floats, f32::INFINITY, f32::min)[..len as usize]);
        if rig.has_int64() {
            let numbers: Vec<i64> = random_u32s(12, len).into_iter().map(|x| i64::from(x as i32) << 8).collect();
            let sums = rig.device.upload(&numbers)?.inclusive_scan(Sum)?.download()?;
            assert_same(&sums, &prefixes(&numbers, 0, |a, b| a + b)[1..]);
        }
        Ok(())
    })
}

#[test]
fn halves_and_doubles_pass_between_tiles() -> Result<()> {
    on_interpreters(|rig| {
        let pairs: Vec<(f16, f64)> = random_f32s(14, 700).into_iter().map(|x| (f16::from_f32(x), x.into())).collect();
        let bounds = operator(
            || val((f16::NEG_INFINITY, f64::INFINITY)),
            |a: Val<(f16, f64)>, b| val((a.fields().0.max(b.fields().0), a.fields().1.min(b.fields().1))),
        );
        let expected = prefixes(&pairs, (f16::NEG_INFINITY, f64::INFINITY), |a, b| (a.0.max(b.0), a.1.min(b.1)));
        assert_same(&rig.device.upload(&pairs)?.inclusive_scan(bounds)?.download()?, &expected[1..]);
        Ok(())
    })
}

#[test]
fn large_elements_get_smaller_workgroups() -> Result<()> {
    type Counts = [u32; 12];
    let add = operator(
        || val([0u32; 12]),
        |a: Val<Counts>, b| val(std::array::from_fn::<_, 12, _>(|k| a.fields()[k] + b.fields()[k])),
    );
    on_lavapipe(|rig| {
        let mut tuning = Tuning::new(Target::Gpu);
        (tuning.workgroup_bytes, tuning.items) = (16 << 10, 3);
        let rows: Vec<Counts> = (0..1000).map(|i| std::array::from_fn(|k| i + k as u32)).collect();
        let sums = tuning.scope(|| rig.device.upload(&rows)?.exclusive_scan(add))?.download()?;
        assert_same(&sums, &prefixes(&rows, [0; 12], |a, b| std::array::from_fn(|k| a[k] + b[k]))[..1000]);
        Ok(())
    })
}

#[test]
fn a_consumer_sees_each_place_once() -> Result<()> {
    on_interpreters(|rig| {
        let mut seen = rig.device.zeros::<[u32; 3]>(500)?;
        iota(&rig.device, 500).map(|i| i * 2).for_each_prefix(Sum, (&mut seen, 1u32), |(seen, one), at| {
            let visits = seen.at(at.index).fields()[0] + one;
            seen.set(at.index, [visits, at.exclusive + at.element, at.inclusive]);
        })?;
        assert_same(&seen.download()?, &(0..500).map(|i| [1, i * (i + 1), i * (i + 1)]).collect::<Vec<_>>());
        Ok(())
    })
}

#[test]
fn lengths_that_differ_are_errors() -> Result<()> {
    on_interpreters(|rig| {
        let (x, mut output) = (iota(&rig.device, 3), rig.device.zeros(2)?);
        assert!(x.inclusive_scan_into(Sum, &mut output).is_err() && x.exclusive_scan_into(Sum, &mut output).is_err());
        let error = x.segmented_inclusive_scan(fill(&rig.device, true, 4), Sum).unwrap_err();
        assert_eq!(error.to_string(), "segmented_inclusive_scan: the number of flags is 4, and must be 3");
        Ok(())
    })
}

#[test]
fn huge_sequences_are_scanned() -> Result<()> {
    const SEGMENT: u32 = 10_000_019;
    let sums = prefixes(huge_u32s(), 0, u32::wrapping_add);
    on_both_targets(|rig| {
        assert_same(&rig.device.upload(huge_u32s())?.exclusive_scan(Sum)?.download()?, &sums[..HUGE as usize]);
        Ok(())
    })?;
    on_lavapipe(|rig| {
        let x = rig.device.upload(huge_u32s())?;
        assert_same(&x.inclusive_scan(Sum)?.download()?, &sums[1..]);

        let (first, second) = sums.split_at(SEGMENT as usize);
        let second: Vec<u32> = second.iter().map(|sum| sum.wrapping_sub(second[0])).collect();
        let heads = iota(&rig.device, HUGE).map(|i| i.eq(SEGMENT));
        let (exclusive, inclusive) = ([first, &second[..second.len() - 1]], [&sums[1..=first.len()], &second[1..]]);
        assert_same(&x.segmented_exclusive_scan(heads, Sum)?.download()?, &exclusive.concat());
        assert_same(&x.segmented_inclusive_scan(heads, Sum)?.download()?, &inclusive.concat());
        Ok(())
    })
}
