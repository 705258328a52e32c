use crate::prelude::*;

use super::harness::*;

fn counts(numbers: impl IntoIterator<Item = u32>, bins: u32) -> Vec<u32> {
    let mut counts = vec![0; bins as usize];
    numbers.into_iter().filter(|&bin| bin < bins).for_each(|bin| counts[bin as usize] += 1);
    counts
}

/// The numbers of bins reach each place in which counters are kept.
#[test]
fn any_number_of_bins_is_counted() -> Result<()> {
    on_every_rig(|rig| {
        let all_bins = if rig.is_interpreter() { [0, 1, 3, 16, 300] } else { [0, 1000, 4096, 4097, 70_000] };
        for (bins, len) in all_bins.into_iter().flat_map(|bins| rig.lengths().into_iter().map(move |len| (bins, len))) {
            let skewed = |x: u32| if x.is_multiple_of(5) { [0, u32::MAX][x as usize % 2] } else { x % (bins + 2) };
            let numbers: Vec<u32> = random_u32s(13, len).into_iter().map(skewed).collect();
            assert_same(&rig.device.upload(&numbers)?.histogram(bins)?.download()?, &counts(numbers, bins));
        }
        Ok(())
    })
}

#[test]
fn floats_are_counted_within_their_range() -> Result<()> {
    on_every_rig(|rig| {
        let almost_three = 3f32.next_down();
        let x = rig.device.upload(&[-1.0, -1.001, -0.5, 0.5, 2.5, almost_three, 3.0, f32::NAN, f32::INFINITY, -9e9])?;
        assert_eq!(x.histogram_over(-1.0..3.0, 4)?.download()?, [2, 1, 0, 2]);
        for range in [1.0..1.0, 2.0..1.0, 0.0..f32::NAN, f32::MIN..f32::MAX, 0.0..1e-44] {
            assert!(x.histogram_over(range, 4).unwrap_err().to_string().contains("cannot be divided into 4 bins"));
        }
        Ok(())
    })
}

#[test]
fn huge_sequences_are_counted() -> Result<()> {
    let fine = counts(huge_u32s().iter().map(|x| x >> 16), 1 << 16);
    on_both_targets(|rig| {
        let x = rig.device.upload(huge_u32s())?;
        for shift in [16u32, 20, 24] {
            let expected: Vec<u32> = fine.chunks(1 << (shift - 16)).map(|bins| bins.iter().sum()).collect();
            let found = x.map_with(shift, |x, shift| x >> shift).histogram(expected.len() as u32)?;
            assert_same(&found.download()?, &expected);
        }
        Ok(())
    })
}
