//! Linear algebra, and the layers of neural networks.

use std::f64::consts::FRAC_2_PI;

use super::*;

pub const LINEAR: Family = &[
    ("dot", |device, len| {
        let (a, b) = (random_floats(1, len), random_floats(2, len));
        let expected = about([dot(&a, &b)]);
        Case::new(device, (a, b), expected, |(a, b)| a.dot(b))
    }),
    ("matrix-vector", |device, len| {
        let side = len.isqrt();
        let (a, x) = (random_floats(1, side * side), random_floats(2, side));
        let expected = about(a.chunks(side).map(|row| dot(row, &x)));
        let case = Case::new(device, (a, x), expected, |(a, x)| Matrix::new(a, x.len(), x.len())?.matvec(x))?;
        Ok(case.sized(format!("{side} × {side}")))
    }),
    ("matrix product", |device, len| products(device, 1, len.isqrt() / 4)),
    ("batched matrix product", |device, len| products(device, len / 4096, 32)),
    ("sparse matrix-vector", |device, len| {
        let side = len / 16;
        let (values, columns) = (random_floats(1, len), random_words(2, len, ..side as u32));
        let (offsets, x) = (random_offsets(3, len, side), random_floats(4, side));
        let term = |i: usize| f64::from(values[i]) * f64::from(x[columns[i] as usize]);
        let expected = about(ranges(&offsets).map(|row| row.map(term).sum()));
        let case = Case::new(device, (values, columns, offsets, x), expected, |(values, columns, offsets, x)| {
            SparseMatrix::new(offsets, columns, values, x.len())?.matvec(x)
        })?;
        Ok(case.sized(format!("{} entries", amount(len))))
    }),
];

const ROW: usize = 1024;
const EPSILON: f32 = 1e-5;

pub const NEURAL: Family = &[
    ("ReLU", |device, len| activate(device, len, activation::relu, |x| x.max(0.0))),
    ("SiLU", |device, len| activate(device, len, activation::silu, |x| x / (1.0 + (-x).exp()))),
    ("GELU, by tanh", |device, len| {
        let reference = |x: f64| x / 2.0 * (1.0 + (FRAC_2_PI.sqrt() * (x + 0.044715 * x * x * x)).tanh());
        activate(device, len, activation::gelu_tanh, reference)
    }),
    ("softmax", |device, len| {
        let (x, size) = random_rows(len);
        let expected = about(x.chunks(ROW).flat_map(|row| {
            let total: f64 = wide(row).map(f64::exp).sum();
            wide(row).map(move |x| x.exp() / total)
        }));
        Ok(Case::new(device, x, expected, |x| x.softmax(ROW as u32))?.sized(size))
    }),
    ("layer norm", |device, len| {
        let ((x, size), weights, biases) = (random_rows(len), random_floats(2, ROW), random_floats(3, ROW));
        let expected = about(x.chunks(ROW).flat_map(|row| {
            let (mean, variance) = mean_and_variance(row);
            let normal = wide(row).map(move |x| (x - mean) / (variance + f64::from(EPSILON)).sqrt());
            normal.zip(wide(&weights)).zip(wide(&biases)).map(|((x, weight), bias)| x * weight + bias)
        }));
        let case = Case::new(device, (x, weights, biases), expected, |(x, w, b)| x.layer_norm(w, b, EPSILON))?;
        Ok(case.sized(size))
    }),
    ("RMS norm", |device, len| {
        let ((x, size), weights) = (random_rows(len), random_floats(2, ROW));
        let expected = about(x.chunks(ROW).flat_map(|row| {
            let root = (dot(row, row) / ROW as f64 + f64::from(EPSILON)).sqrt();
            wide(row).zip(wide(&weights)).map(move |(x, weight)| x / root * weight)
        }));
        Ok(Case::new(device, (x, weights), expected, |(x, weights)| x.rms_norm(weights, EPSILON))?.sized(size))
    }),
];

fn dot(a: &[f32], b: &[f32]) -> f64 {
    wide(a).zip(wide(b)).map(|(a, b)| a * b).sum()
}

/// Multiplies `count` pairs of square matrices.
fn products(device: &Device, count: usize, side: usize) -> Result<Case> {
    let area = side * side;
    let (a, b, mut c) = (centred_floats(1, count * area), centred_floats(2, count * area), vec![0.0; count * area]);
    for (row, sums) in c.chunks_mut(side).enumerate() {
        let right = b[row / side * area..].chunks(side);
        for (factor, right_row) in wide(&a[row * side..][..side]).zip(right) {
            sums.iter_mut().zip(right_row).for_each(|(sum, &b)| *sum += factor * f64::from(b));
        }
    }
    let case = Case::new(device, (a, b), about(c), move |(a, b)| {
        let batch = |elements| Matrix::batch(elements, count as u32, side as u32, side as u32);
        batch(a)?.matmul(batch(b)?)
    })?;
    Ok(case.sized(format!("{side} × {side}{}", if count > 1 { format!(", {count} times") } else { String::new() })))
}

fn activate(
    device: &Device,
    len: usize,
    function: impl Fn(Val<f32>) -> Val<f32> + Copy + 'static,
    reference: fn(f64) -> f64,
) -> Result<Case> {
    let x = centred_floats(1, len);
    let expected = about(wide(&x).map(reference));
    Case::new(device, x, expected, move |x| x.map(function).collect())
}

/// From -4 up to 4.
fn centred_floats(seed: u64, len: usize) -> Vec<f32> {
    random_floats(seed, len).into_iter().map(|x| x * 8.0 - 4.0).collect()
}

/// Also describes them.
fn random_rows(len: usize) -> (Vec<f32>, String) {
    (centred_floats(1, len / ROW * ROW), format!("{} × {ROW}", amount(len / ROW)))
}
