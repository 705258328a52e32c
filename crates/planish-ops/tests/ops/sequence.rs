use planish_ops::prelude::*;

use crate::harness::*;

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
