//! Products of vectors and matrices. Their elements are small whole numbers, so that every order of addition gives the same.

use std::fmt::Debug;

use crate::Summand;
use crate::prelude::*;

use super::harness::*;

/// From -3 to 3.
fn small(seed: u64, len: u32) -> Vec<i32> {
    random_u32s(seed, len).into_iter().map(|it| (it % 7) as i32 - 3).collect()
}

fn converted<T>(numbers: &[i32], convert: fn(i32) -> T) -> Vec<T> {
    numbers.iter().copied().map(convert).collect()
}

fn transposed(matrices: &[i32], rows: u32, columns: u32) -> Vec<i32> {
    let (rows, columns) = (rows as usize, columns as usize);
    let source = |i: usize| i - i % (rows * columns) + i % rows * columns + i / rows % columns;
    (0..matrices.len()).map(|i| matrices[source(i)]).collect()
}

fn product(left: &[i32], right: &[i32], [rows, terms, columns]: [usize; 3]) -> Vec<i32> {
    let element = |i: usize| (0..terms).map(|k| left[i / columns * terms + k] * right[k * columns + i % columns]).sum();
    (0..rows * columns).map(element).collect()
}

/// How the factors of a product are given.
#[derive(Clone, Copy)]
struct Factors<T> {
    batches: [u32; 2],
    stored_transposed: [bool; 2],
    convert: fn(i32) -> T,
}

const PLAIN: Factors<f32> = Factors { batches: [1, 1], stored_transposed: [false, false], convert: |it| it as f32 };

impl<T: Summand + PartialEq + Debug> Factors<T> {
    fn of<U>(self, convert: fn(i32) -> U) -> Factors<U> {
        Factors { batches: self.batches, stored_transposed: self.stored_transposed, convert }
    }

    fn check(self, device: &Device, shape @ [rows, terms, columns]: [u32; 3]) -> Result<()> {
        println!("{:?} of {shape:?}", self.batches);
        let sizes = [[rows, terms], [terms, columns]];
        let elements = [0, 1].map(|side| small(side as u64, self.batches[side] * sizes[side][0] * sizes[side][1]));
        let upload = |side: usize| match self.stored_transposed[side] {
            true => {
                device.upload(&converted(&transposed(&elements[side], sizes[side][0], sizes[side][1]), self.convert))
            }
            false => device.upload(&converted(&elements[side], self.convert)),
        };
        let buffers = [upload(0)?, upload(1)?];
        let matrix = |side: usize| match (self.stored_transposed[side], sizes[side]) {
            (true, [rows, columns]) => {
                Matrix::batch(&buffers[side], self.batches[side], columns, rows).map(Matrix::transposed)
            }
            (false, [rows, columns]) => Matrix::batch(&buffers[side], self.batches[side], rows, columns),
        };
        let nth = |side: usize, n: u32| {
            &elements[side][(n % self.batches[side] * sizes[side][0] * sizes[side][1]) as usize..]
        };
        let count = self.batches.into_iter().find(|&count| count != 1).unwrap_or(1);
        let expected: Vec<_> =
            (0..count).flat_map(|n| product(nth(0, n), nth(1, n), shape.map(|it| it as usize))).collect();
        assert_same(&matrix(0)?.matmul(matrix(1)?)?.download()?, &converted(&expected, self.convert));
        Ok(())
    }
}

#[test]
fn matmul_at_the_edges_of_tiles() -> Result<()> {
    on_every_rig(|rig| {
        let small = [[0, 3, 2], [2, 0, 3], [3, 2, 0], [1, 1, 1], [15, 7, 40], [16, 16, 16], [33, 17, 31], [31, 1, 65]];
        let large = [[32, 15, 32], [63, 33, 64], [64, 32, 63], [65, 31, 129], [200, 300, 100]];
        let large = large.iter().filter(|_| !rig.is_interpreter());
        small.iter().chain(large).try_for_each(|&shape| PLAIN.check(&rig.device, shape))
    })
}

#[test]
fn matmul_of_batches_and_transposes() -> Result<()> {
    on_both_targets(|rig| {
        let cases =
            [([3, 3], [true, false]), ([1, 2], [false, true]), ([2, 1], [true, true]), ([0, 1], [false, false])];
        for (batches, stored_transposed) in cases {
            let factors = Factors { batches, stored_transposed, ..PLAIN };
            factors.check(&rig.device, [3, 5, 2])?;
            factors.check(&rig.device, [70, 19, 35])?;
        }
        Ok(())
    })
}

#[test]
fn matmul_with_large_tiles() -> Result<()> {
    on_both_targets(|rig| {
        let factors = Factors { batches: [128, 1], ..PLAIN };
        [[127, 7, 128], [128, 8, 129], [129, 9, 65]].into_iter().try_for_each(|shape| factors.check(&rig.device, shape))
    })
}

/// The rigs' interpreters have workgroups that are too small for tiles.
#[test]
fn matmul_in_tiles_has_no_race() -> Result<()> {
    crate::Tuning::new(crate::Target::Gpu).scope(|| {
        let device = Device::interpreter(planish_gpu::Interpreter::default());
        PLAIN.check(&device, [65, 33, 17])?;
        Factors { batches: [1, 128], ..PLAIN }.check(&device, [65, 2, 65])?;
        Factors { stored_transposed: [true, true], ..PLAIN }.check(&device, [17, 33, 65])
    })
}

#[test]
fn matmul_of_other_types() -> Result<()> {
    on_both_targets(|rig| {
        PLAIN.of(|it| it).check(&rig.device, [20, 40, 20])?;
        PLAIN.of(f64::from).check(&rig.device, [20, 40, 20])?;
        PLAIN.of(|it| f16::from_f32(it as f32)).check(&rig.device, [20, 40, 20])
    })
}

#[test]
fn halves_are_summed_as_floats() -> Result<()> {
    on_lavapipe(|rig| {
        // A sum of `f16`s would stop at 2,048.
        let ones = rig.device.upload(&[f16::ONE; 3000])?;
        let (row, expected) = (Matrix::new(&ones, 1, 3000)?, [f16::from_f32(3000.0)]);
        assert_eq!(row.matmul(row.transposed())?.download()?, expected);
        assert_eq!(row.matvec(&ones)?.download()?, expected);
        assert_eq!(ones.dot(&ones)?.get()?, 3000.0);
        Ok(())
    })
}

#[test]
fn infinity_stays_in_its_row() -> Result<()> {
    on_both_targets(|rig| {
        let mut left = vec![1.0; 17 * 5];
        left[5] = f32::INFINITY;
        let (left, right) = (rig.device.upload(&left)?, rig.device.upload(&[1.0; 5 * 17])?);
        let expected: Vec<_> = (0..17 * 17).map(|i| if i / 17 == 1 { f32::INFINITY } else { 5.0 }).collect();
        assert_same(&Matrix::new(&left, 17, 5)?.matmul(Matrix::new(&right, 5, 17)?)?.download()?, &expected);
        Ok(())
    })
}

#[test]
fn matmul_with_more_terms_than_a_loop_may_have() -> Result<()> {
    on_both_targets(|rig| {
        [[2, 70_001, 3], [16, 70_001, 16]].into_iter().try_for_each(|it| PLAIN.check(&rig.device, it))
    })
}

#[test]
fn matmul_with_a_huge_result() -> Result<()> {
    on_lavapipe(|rig| PLAIN.check(&rig.device, [4099, 2, 4097]))
}

fn check_matvec(device: &Device, rows: u32, columns: u32) -> Result<()> {
    println!("{rows} by {columns}");
    let (elements, vector) = (small(1, rows * columns), small(2, columns));
    let expected = product(&elements, &vector, [rows as usize, columns as usize, 1]);
    let [by_rows, by_columns] = [device.upload(&elements)?, device.upload(&transposed(&elements, rows, columns))?];
    for matrix in [Matrix::new(&by_rows, rows, columns)?, Matrix::new(&by_columns, columns, rows)?.transposed()] {
        assert_same(&matrix.matvec(&device.upload(&vector)?)?.download()?, &expected);
    }
    Ok(())
}

#[test]
fn matvec_of_any_shape() -> Result<()> {
    on_every_rig(|rig| {
        [(0, 5), (257, 2), (3, 31), (3, 32)].into_iter().try_for_each(|it| check_matvec(&rig.device, it.0, it.1))?;
        let lengths = [rig.lengths(), lengths_around(&[rig.tuning.items])].concat();
        lengths.into_iter().try_for_each(|columns| check_matvec(&rig.device, 3, columns))
    })
}

#[test]
fn dot_of_any_length() -> Result<()> {
    on_every_rig(|rig| {
        rig.lengths().into_iter().try_for_each(|len| {
            let (a, b) = (small(1, len), small(2, len));
            let found = rig.device.upload(&a)?.dot(&rig.device.upload(&b)?)?.get()?;
            assert_eq!(found, a.iter().zip(&b).map(|(a, b)| a * b).sum::<i32>());
            Ok(())
        })
    })
}

/// A few rows are long, and many are empty.
fn check_sparse(device: &Device, entries: u32) -> Result<()> {
    const COLUMNS: u32 = 37;
    let mut random = fastrand::Rng::with_seed(1);
    let next = |&offset: &u32| {
        let len = if random.u32(..50) == 0 { entries / 3 } else { random.u32(..9).saturating_sub(3) };
        (offset < entries).then(|| entries.min(offset + len))
    };
    let offsets: Vec<u32> = std::iter::successors(Some(0), next).collect();
    let indices: Vec<u32> = random_u32s(2, entries).iter().map(|it| it % COLUMNS).collect();
    let (values, vector) = (small(3, entries), small(4, COLUMNS));
    let row =
        |ends: &[u32]| (ends[0] as usize..ends[1] as usize).map(|i| values[i] * vector[indices[i] as usize]).sum();
    let expected: Vec<i32> = offsets.windows(2).map(row).collect();
    let (offsets, indices, values) = (device.upload(&offsets)?, device.upload(&indices)?, device.upload(&values)?);
    let matrix = SparseMatrix::new(&offsets, &indices, &values, COLUMNS)?;
    assert_same(&matrix.matvec(&device.upload(&vector)?)?.download()?, &expected);
    Ok(())
}

#[test]
fn sparse_matvec_of_any_size() -> Result<()> {
    on_every_rig(|rig| rig.lengths().into_iter().try_for_each(|entries| check_sparse(&rig.device, entries)))?;
    on_lavapipe(|rig| check_sparse(&rig.device, HUGE))
}

#[test]
fn malformed_sparse_matrices_are_safe() -> Result<()> {
    on_every_rig(|rig| {
        let (offsets, indices) = (rig.device.upload(&[0, 2, 1, u32::MAX])?, rig.device.upload(&[1, u32::MAX, 0])?);
        let (values, vector) = (rig.device.upload(&[1, 2, 3])?, rig.device.upload(&[10, 100])?);
        let matrix = SparseMatrix::new(&offsets, &indices, &values, 2)?;
        assert_eq!(matrix.matvec(&vector)?.download()?, [100, 0, 30]);
        assert_error(matrix.matvec(&values), "matvec: the length of the vector is 3, and must be 2");
        assert_error(SparseMatrix::new(&offsets, &indices, &vector, 2), "SparseMatrix::new: the number of values is 2");
        assert_error(SparseMatrix::new(&rig.device.zeros(0)?, &indices, &values, 2), "SparseMatrix::new: there are no");
        Ok(())
    })
}

#[test]
fn huge_vectors() -> Result<()> {
    on_lavapipe(|rig| {
        let (numbers, x) = (huge_u32s(), rig.device.upload(huge_u32s())?);
        let squares = numbers.iter().fold(0u32, |sum, it| sum.wrapping_add(it.wrapping_mul(*it)));
        assert_eq!(x.dot(&x)?.get()?, squares);
        assert_eq!(Matrix::new(&x, 1, HUGE)?.matvec(&x)?.download()?, [squares]);
        assert_same(&Matrix::new(&x, HUGE, 1)?.matvec(&rig.device.upload(&[1])?)?.download()?, numbers);
        Ok(())
    })
}

#[test]
fn shapes_that_do_not_fit_are_errors() -> Result<()> {
    on_interpreters(|rig| {
        let (six, twelve, none) = (rig.device.zeros::<f32>(6)?, rig.device.zeros(12)?, rig.device.zeros::<f32>(0)?);
        let (a, pair) = (Matrix::new(&six, 2, 3)?, Matrix::batch(&twelve, 2, 2, 3)?);
        let tall = Matrix::new(&none, 1 << 16, 0)?;
        assert_error(Matrix::new(&six, 2, 2), "Matrix: the length of the buffer is 6, and must be 4");
        assert_error(Matrix::new(&none, 1 << 16, 1 << 16), "Matrix: 1 by 65536 by 65536 elements are more");
        assert_error(a.matmul(a), "matmul: the number of rows on the right is 2, and must be 3");
        assert_error(pair.matmul(Matrix::batch(&twelve, 4, 3, 1)?), "matmul: the number of matrices on the right is 4");
        assert_error(tall.matmul(tall.transposed()), "matmul: 1 by 65536 by 65536 elements are more");
        assert_error(a.matvec(&six), "matvec: the length of the vector is 6, and must be 3");
        assert_error(pair.matvec(&six), "matvec: the number of matrices is 2, and must be 1");
        assert_error(six.dot(&twelve), "dot: the length of the second vector is 12, and must be 6");
        Ok(())
    })
}
