//! Bitsets, against vectors of `bool`s.

use crate::prelude::*;

use super::harness::*;

fn check(device: &Device, len: u32) -> Result<()> {
    let numbers = random_u32s(1, len);
    let [a, b] = [1, 2].map(|bit| numbers.iter().map(|it| it & bit != 0).collect::<Vec<_>>());
    let [x, y] = [Bitset::pack(&device.upload(&a)?)?, Bitset::pack(&device.upload(&b)?)?];
    assert_same(&x.collect()?.download()?, &a);
    let check = |set: Bitset, bit: fn(bool, bool) -> bool| -> Result<()> {
        let mut words = vec![0u32; len.div_ceil(32) as usize];
        (0..len as usize).for_each(|i| words[i / 32] |= u32::from(bit(a[i], b[i])) << (i % 32));
        assert_same(&set.words().download()?, &words);
        assert_eq!(set.count_ones()?.get()?, words.iter().map(|it| it.count_ones()).sum::<u32>());
        Ok(())
    };
    check(x.intersection(&y)?, |a, b| a & b)?;
    check(x.union(&y)?, |a, b| a | b)?;
    check(x.difference(&y)?, |a, b| a & !b)?;
    check(x.symmetric_difference(&y)?, |a, b| a ^ b)?;
    check(x.complement()?, |a, _| !a)
}

#[test]
fn sets_of_any_length() -> Result<()> {
    on_every_rig(|rig| lengths_around(&[32, 64, 256 * 32]).into_iter().try_for_each(|len| check(&rig.device, len)))
}

#[test]
fn huge_sets() -> Result<()> {
    on_lavapipe(|rig| check(&rig.device, HUGE))
}

#[test]
fn indices_out_of_range_are_passed_over() -> Result<()> {
    on_every_rig(|rig| {
        let mut set = Bitset::zeros(&rig.device, 40)?;
        set.insert(&rig.device.upload(&[0, 0, 5, 31, 32, 39, 40, 63, 64, u32::MAX])?)?;
        set.remove(&rig.device.upload(&[5, 6, 5, 99])?)?;
        assert_eq!(set.words().download()?, [0x8000_0001, 0x81]);
        let answers = set.contains(&rig.device.upload(&[0, 5, 39, 40, u32::MAX])?)?;
        assert_eq!(answers.download()?, [true, false, true, false, false]);
        assert_error(
            set.union(&Bitset::zeros(&rig.device, 41)?),
            "union: the length of the second set is 41, and must be 40",
        );
        assert_error(
            Bitset::from_words(set.words(), 32),
            "Bitset::from_words: the number of words is 2, and must be 1",
        );
        Ok(())
    })
}

#[test]
fn packing_a_closure_with_a_long_loop() -> Result<()> {
    on_lavapipe(|rig| {
        let set = Bitset::pack(iota(&rig.device, 64).map(|i| counted_to(i + 5000).eq(i + 5000)))?;
        assert_eq!(set.words().download()?, [u32::MAX; 2]);
        Ok(())
    })
}
