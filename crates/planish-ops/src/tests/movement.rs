//! Gathers, scatters, transposes and compactions against plain loops and the standard library.

use crate::Error;
use crate::prelude::*;

use super::harness::*;

/// Indices into `len` elements, of which some repeat and some are out of range.
fn indices_into(len: u32, count: u32) -> Vec<u32> {
    let index = |random: u32| if random.is_multiple_of(11) { random | (1 << 31) } else { (random >> 8) % (len + 1) };
    random_u32s(count.into(), count).into_iter().map(index).collect()
}

/// Runs of about `mean` equal elements.
fn runs_of(mean: u32, len: u32) -> Vec<u32> {
    let step = |value: &mut u32, random: u32| {
        *value = if random.is_multiple_of(mean) { random >> 29 } else { *value };
        Some(*value)
    };
    random_u32s(mean.into(), len).into_iter().scan(0, step).collect()
}

#[test]
fn a_gather_gives_the_default_out_of_range() -> Result<()> {
    on_every_rig(|rig| {
        for (len, count) in rig.lengths().into_iter().flat_map(|len| [(len, 9), (9, len)]) {
            let (items, indices) = (random_u32s(1, len), indices_into(len, count));
            let or = |default| indices.iter().map(|&i| *items.get(i as usize).unwrap_or(&default)).collect::<Vec<_>>();
            let (source, picks) = (rig.device.upload(&items)?, rig.device.upload(&indices)?);
            assert_same(&source.gather(&picks).collect()?.download()?, &or(0));
            assert_same(&source.gather_or(&picks, 7).collect()?.download()?, &or(7));
        }
        Ok(())
    })
}

#[test]
fn in_a_scatter_the_last_of_equal_indices_wins() -> Result<()> {
    on_every_rig(|rig| {
        for (len, count) in rig.lengths().into_iter().flat_map(|len| [(len, len), (len, 5), (5, len)]) {
            let indices = indices_into(len, count);
            let mut expected = vec![(7, 7); len as usize];
            let mut target = rig.device.upload(&expected)?;
            for (i, &index) in (0..).zip(&indices).filter(|&(_, &index)| index < len) {
                expected[index as usize] = (i, !i);
            }
            iota(&rig.device, count).map(|i| (i, !i)).scatter(&rig.device.upload(&indices)?, &mut target)?;
            assert_same(&target.download()?, &expected);
        }
        Ok(())
    })
}

#[test]
fn a_scatter_of_distinct_indices_passes_over_those_out_of_range() -> Result<()> {
    on_every_rig(|rig| {
        for len in rig.lengths() {
            let mut indices: Vec<u32> = (0..len).map(|i| if i % 5 == 3 { len + i % 2 } else { i }).collect();
            fastrand::Rng::with_seed(2).shuffle(&mut indices);
            let (indices, mut target) = (rig.device.upload(&indices)?, rig.device.zeros(len)?);
            indices.map(|index| index + 1).scatter_distinct(&indices, &mut target)?;
            assert_same(&target.download()?, &(0..len).map(|i| if i % 5 == 3 { 0 } else { i + 1 }).collect::<Vec<_>>());
        }
        Ok(())
    })
}

fn transposed<T: Copy>(items: &[T], columns: u32) -> Vec<T> {
    (0..columns as usize).flat_map(|column| items.iter().skip(column).step_by(columns as usize).copied()).collect()
}

#[test]
fn matrices_of_any_shape_are_transposed() -> Result<()> {
    on_every_rig(|rig| {
        let shapes = [(0, 0), (0, 9), (9, 0), (1, 1), (1, 70), (70, 3), (7, 8), (8, 8), (31, 33), (32, 32), (65, 9)];
        for (rows, columns) in shapes {
            let items = random_u32s(3, rows * columns);
            assert_same(
                &rig.device.upload(&items)?.transpose(rows, columns)?.download()?,
                &transposed(&items, columns),
            );
        }
        // A block of 32 of these is more than a workgroup's memory.
        let large: Vec<[u32; 9]> = (0..17 * 18).map(|i| std::array::from_fn(|word| i * 9 + word as u32)).collect();
        assert_same(&rig.device.upload(&large)?.transpose(17, 18)?.download()?, &transposed(&large, 18));
        Ok(())
    })
}

#[test]
fn compaction_and_partition_keep_the_order() -> Result<()> {
    on_every_rig(|rig| {
        let cases = rig.lengths().into_iter().map(|len| (len, 1 << 30)).chain([(300, 0), (300, u32::MAX)]);
        for (len, limit) in cases {
            let items = random_u32s(4, len);
            let (kept, rest): (Vec<u32>, Vec<u32>) = items.iter().partition(|&&item| item < limit);
            let buffer = rig.device.upload(&items)?;
            let flags = buffer.map_with(limit, |item, limit| item.lt(limit));
            assert_same(&buffer.compact_by(flags)?.into_buffer()?.download()?, &kept);

            let (parted, count) = buffer.with(limit).partition(|(item, limit)| item.lt(limit))?;
            assert_eq!(count.get()?, kept.len() as u32);
            let parted: Vec<u32> = parted.download()?.into_iter().map(|(item, _)| item).collect();
            assert_same(&parted, &[kept, rest].concat());
        }
        Ok(())
    })
}

#[test]
fn a_compacted_buffer_feeds_the_next_operation() -> Result<()> {
    on_every_rig(|rig| {
        let odd = iota(&rig.device, 101).compact(|i| (i % 2).eq(1))?;
        assert_eq!((odd.count().get()?, odd.padded(0).sum()?.get()?), (50, 2500));
        Ok(())
    })
}

#[test]
fn runs_are_found_across_tiles() -> Result<()> {
    on_every_rig(|rig| {
        for items in rig.lengths().into_iter().flat_map(|len| [runs_of(2, len), runs_of(200, len)]) {
            let runs = items.chunk_by(u32::eq).map(|run| (run[0], run.len() as u32));
            let (values, lengths): (Vec<u32>, Vec<u32>) = runs.unzip();
            let buffer = rig.device.upload(&items)?;
            assert_same(&buffer.unique()?.download()?, &values);
            let found = buffer.run_length_encode()?;
            assert_same(&found.values.download()?, &values);
            assert_same(&found.lengths.download()?, &lengths);
        }
        Ok(())
    })
}

#[test]
fn elements_are_equal_if_all_their_bits_are() -> Result<()> {
    on_interpreters(|rig| {
        let items = [(f32::NAN, 1), (f32::NAN, 1), (f32::NAN, 2), (0.0, 2), (-0.0, 2), (-0.0, 2)];
        assert_same(&rig.device.upload(&items)?.run_length_encode()?.lengths.download()?, &[2, 1, 1, 2]);
        Ok(())
    })
}

#[test]
fn shapes_that_disagree_are_errors() -> Result<()> {
    on_interpreters(|rig| {
        let (six, five, mut target) = (iota(&rig.device, 6), iota(&rig.device, 5), rig.device.zeros(6)?);
        let failures = [
            ("scatter", six.scatter(five, &mut target).err()),
            ("scatter_distinct", six.scatter_distinct(five, &mut target).err()),
            ("transpose", six.transpose(2, 4).err()),
            // The product wraps round to six.
            ("transpose", six.transpose((1 << 31) + 3, 2).err()),
            ("zip", six.compact_by(five.map(|i| i.eq(0))).err()),
            ("zip", six.zip(five).gather(five).collect().err()),
        ];
        for (name, failure) in failures {
            assert!(
                matches!(failure, Some(Error::Shape { operation, .. }) if operation == name),
                "{name}: {failure:?}"
            );
        }
        Ok(())
    })
}

#[test]
fn huge_buffers_are_gathered_scattered_and_transposed() -> Result<()> {
    on_lavapipe(|rig| {
        let (items, mut reversed) = (rig.device.upload(huge_u32s())?, huge_u32s().to_vec());
        reversed.reverse();
        let backwards = iota(&rig.device, HUGE).map(|i| HUGE - 1 - i);
        let mut target = items.gather(backwards).collect()?;
        assert_same(&target.download()?, &reversed);
        target.fill_zero()?;
        items.scatter(backwards, &mut target)?;
        assert_same(&target.download()?, &reversed);
        target.fill_zero()?;
        items.scatter_distinct(backwards, &mut target)?;
        assert_same(&target.download()?, &reversed);

        let (rows, columns) = (4099, 4097);
        let cells = iota(&rig.device, rows * columns).transpose(rows, columns)?.download()?;
        for (column, cells) in (0..).zip(cells.chunks(rows as usize)) {
            assert!((0..rows).all(|row| cells[row as usize] == row * columns + column), "column {column}");
        }
        Ok(())
    })
}

#[test]
fn huge_buffers_are_compacted() -> Result<()> {
    on_lavapipe(|rig| {
        // All but one, so that places too go past 2^24.
        let (numbers, all) = (iota(&rig.device, HUGE), (0..HUGE).collect::<Vec<_>>());
        let kept = [&all[..5], &all[6..]].concat();
        assert_same(&numbers.compact(|i| i.ne(5))?.download()?, &kept);
        assert_same(&numbers.partition(|i| i.ne(5))?.0.download()?, &[&kept[..], &[5]].concat());

        let repeated = numbers.map(|i| i.eq(5).select::<u32>(4, i));
        assert_same(&repeated.unique()?.download()?, &kept);
        let (runs, mut lengths) = (repeated.run_length_encode()?, vec![1; kept.len()]);
        lengths[4] = 2;
        assert_same(&runs.values.download()?, &kept);
        assert_same(&runs.lengths.download()?, &lengths);
        Ok(())
    })
}
