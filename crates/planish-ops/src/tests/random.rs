//! Random numbers, against the `rand_philox` crate.

use crate::prelude::*;

use super::harness::*;

const RANDOM: (u64, u64) = (0x0123_4567_89ab_cdef, 0xfedc_ba98_7654_3210);

fn check(device: &Device, len: u32) -> Result<()> {
    let (seed, stream) = RANDOM;
    let block = |i| {
        rand_philox::philox4x32_10([i, 0, stream as u32, (stream >> 32) as u32], [seed as u32, (seed >> 32) as u32])
    };
    let expected: Vec<u32> = (0..).flat_map(block).take(len as usize).collect();
    let random = Random::new(seed).stream(stream);
    assert_same(&random.words(device, len).collect()?.download()?, &expected);
    let fractions: Vec<f32> = expected.iter().map(|it| (it >> 8) as f32 / 16_777_216.0).collect();
    assert_same(&random.uniform(device, len).collect()?.download()?, &fractions);
    Ok(())
}

#[test]
fn streams_of_any_length() -> Result<()> {
    on_every_rig(|rig| rig.lengths().into_iter().try_for_each(|len| check(&rig.device, len)))?;
    on_lavapipe(|rig| check(&rig.device, HUGE))
}

#[test]
fn normal_numbers_have_the_normal_distribution() -> Result<()> {
    on_every_rig(|rig| {
        let len = if rig.is_interpreter() { 2000 } else { 200_000 };
        let mut numbers = Random::new(RANDOM.0).normal(&rig.device, len).collect()?.download()?;
        let (count, bound) = (f64::from(len), 2.0 / f64::from(len).sqrt());
        let neighbours = numbers.windows(2).map(|it| f64::from(it[0] * it[1])).sum::<f64>() / count;
        assert!(neighbours.abs() < 2.0 * bound, "neighbours have the correlation {neighbours}");
        // Kolmogorov's test, which a true sample fails less than once in a thousand times.
        numbers.sort_by(f32::total_cmp);
        for (rank, &number) in numbers.iter().enumerate() {
            let share = 0.5 + 0.5 * libm::erf(f64::from(number) / 2f64.sqrt());
            assert!((share - rank as f64 / count).abs() < bound, "{number} has the rank {rank}");
        }
        Ok(())
    })
}
