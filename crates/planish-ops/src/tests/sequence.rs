use crate::prelude::*;

use super::harness::*;

#[test]
fn a_chain_of_adapters_matches_iterators() -> Result<()> {
    on_every_rig(|rig| {
        for len in rig.lengths() {
            let (a, b) = (random_u32s(1, len), random_u32s(2, len));
            let (x, y, mask) = (rig.device.upload(&a)?, rig.device.upload(&b)?, OnDevice::new(&rig.device, 0xff0u32)?);
            let chain = x.zip(&y).map(|(x, y)| x ^ y).enumerate().map_with(len, |(i, x), len| (x - i, x + len));
            let found = chain.zip(fill(&rig.device, &mask, len)).map(|((p, q), mask)| (p, q & mask)).collect()?;

            let mixed = a.iter().zip(&b).map(|(x, y)| x ^ y).zip(0..);
            let expected: Vec<_> = mixed.map(|(x, i)| (x.wrapping_sub(i), x.wrapping_add(len) & 0xff0)).collect();
            assert_same(&found.download()?, &expected);
        }
        Ok(())
    })
}

#[test]
fn a_huge_sequence_is_collected() -> Result<()> {
    on_lavapipe(|rig| {
        let numbers = rig.device.upload(huge_u32s())?;
        let found =
            numbers.zip(iota(&rig.device, HUGE)).zip(fill(&rig.device, 7u32, HUGE)).map(|((x, i), k)| x ^ i ^ k);
        let expected: Vec<u32> = huge_u32s().iter().zip(0..).map(|(x, i)| x ^ i ^ 7).collect();
        assert_same(&found.collect()?.download()?, &expected);
        Ok(())
    })
}

/// It adds `x` in 2,000 rounds, of which lavapipe would not allow an invocation 33.
fn slow_add(sum: Val<u32>, x: Val<u32>) -> Val<u32> {
    let mut sum = var::<u32>(sum);
    for_(..x.min(1) * 1000 + 1000, |round: Val<u32>| sum += round.eq(1999).select::<u32>(x, 0));
    sum.get()
}

#[test]
fn closures_may_have_long_loops() -> Result<()> {
    const LEN: u32 = 4200;
    on_lavapipe(|rig| {
        let (ones, counting) = (fill(&rig.device, 1u32, LEN), (1..=LEN).collect::<Vec<_>>());
        let (twos, add) = (ones.map(|x| slow_add(x, x)), operator(|| val(0u32), slow_add));
        assert_same(&twos.collect()?.download()?, &[2; LEN as usize]);
        assert_eq!(twos.histogram(3)?.download()?, [0, 0, LEN]);
        assert_eq!((twos.sum()?.get()?, ones.reduce(add)?.get()?), (2 * LEN, LEN));
        assert_eq!(twos.segmented_reduce(&rig.device.upload(&[1, LEN])?, Sum)?.download()?, [2 * LEN - 2]);
        assert_same(&ones.inclusive_scan(add)?.download()?, &counting);
        let mut sums = rig.device.zeros(LEN)?;
        ones.for_each_prefix(Sum, &mut sums, |sums, at| sums.set(at.index, slow_add(at.exclusive, at.element)))?;
        assert_same(&sums.download()?, &counting);
        Ok(())
    })
}

#[test]
fn padding_hides_what_was_never_written() -> Result<()> {
    on_interpreters(|rig| {
        let mut numbers = rig.device.scratch(5)?;
        numbers.write(0, &[3, 4, 5])?;
        let len = OnDevice::new(&rig.device, 3u32)?;
        assert_eq!(numbers.padded_from(&len, -1).collect()?.download()?, [3, 4, 5, -1, -1]);
        assert_eq!(numbers.padded_from(&len, 0).sum()?.get()?, 12);
        assert_eq!(numbers.padded_from(2u32, 1).inclusive_scan(Product)?.download()?, [3, 12, 12, 12, 12]);
        Ok(())
    })
}

#[test]
fn lengths_that_differ_are_errors() -> Result<()> {
    on_interpreters(|rig| {
        let (three, mut four) = (rig.device.zeros::<u32>(3)?, rig.device.zeros::<u32>(4)?);
        let error = three.zip(&four).map(|(a, b)| a + b).sum().unwrap_err();
        assert_eq!(error.to_string(), "zip: the length of the second sequence is 4, and must be 3");
        let error = three.collect_into(&mut four).unwrap_err();
        assert_eq!(error.to_string(), "collect_into: the length of the output is 4, and must be 3");
        assert!(OnDevice::from_buffer(four).is_err());
        Ok(())
    })
}
