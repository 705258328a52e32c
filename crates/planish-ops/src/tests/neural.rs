//! Activations and the operations on rows, against their definitions in `f64`.

use crate::prelude::*;

use super::harness::*;

/// Each must be within `tolerance` times the sum of `floor` and what is expected.
#[track_caller]
fn assert_near(found: &[f32], expected: &[f64], tolerance: f64, floor: f64) {
    assert_eq!(found.len(), expected.len());
    for (index, (&found, &expected)) in found.iter().zip(expected).enumerate() {
        let is_near =
            f64::from(found) == expected || (f64::from(found) - expected).abs() <= tolerance * (floor + expected.abs());
        assert!(is_near, "element {index} is {found}, and should be {expected}");
    }
}

fn by_rows(x: &[f32], columns: u32, row: impl Fn(&[f64]) -> Vec<f64>) -> Vec<f64> {
    x.iter().copied().map(f64::from).collect::<Vec<_>>().chunks(columns.max(1) as usize).flat_map(row).collect()
}

fn log_softmax(row: &[f64]) -> Vec<f64> {
    let greatest = row.iter().copied().fold(f64::MIN, f64::max);
    let log_sum = row.iter().map(|x| (x - greatest).exp()).sum::<f64>().ln();
    row.iter().map(|x| x - greatest - log_sum).collect()
}

fn check_softmax(device: &Device, x: &[f32], columns: u32) -> Result<()> {
    let (buffer, logs) = (device.upload(x)?, by_rows(x, columns, log_softmax));
    assert_near(&buffer.log_softmax(columns)?.download()?, &logs, 1e-5, 1.0);
    assert_near(
        &buffer.softmax(columns)?.download()?,
        &logs.iter().map(|it| it.exp()).collect::<Vec<_>>(),
        2e-5,
        1e-30,
    );
    Ok(())
}

fn check_norms(device: &Device, x: &[f32], columns: u32, tolerance: f64) -> Result<()> {
    let (weights, biases) = (random_f32s(5, columns), random_f32s(6, columns));
    let scaled = |row: &[f64], mean: f64| -> Vec<f64> {
        let spread = (row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / f64::from(columns) + 1e-3).sqrt();
        row.iter().zip(&weights).map(|(x, &weight)| (x - mean) / spread * f64::from(weight)).collect()
    };
    let layer = |row: &[f64]| {
        let scaled = scaled(row, row.iter().sum::<f64>() / f64::from(columns));
        scaled.iter().zip(&biases).map(|(x, &bias)| x + f64::from(bias)).collect()
    };
    let [buffer, weights, biases] = [device.upload(x)?, device.upload(&weights)?, device.upload(&biases)?];
    assert_near(&buffer.layer_norm(&weights, &biases, 1e-3)?.download()?, &by_rows(x, columns, layer), tolerance, 1.0);
    let expected = by_rows(x, columns, |row| scaled(row, 0.0));
    assert_near(&buffer.rms_norm(&weights, 1e-3)?.download()?, &expected, tolerance, 1.0);
    Ok(())
}

#[test]
fn rows_of_any_length() -> Result<()> {
    on_every_rig(|rig| {
        let (items, tile) = (rig.tuning.items, rig.tuning.items * rig.tuning.workgroup_size);
        let shapes = lengths_around(&[32, items, tile]).into_iter().map(|columns| (3, columns));
        shapes.chain([(0, 4), (257, 2)]).try_for_each(|(rows, columns)| {
            println!("{rows} by {columns}");
            let x: Vec<f32> = random_f32s(1, rows * columns).iter().map(|it| it * 5.0 + 1.0).collect();
            check_softmax(&rig.device, &x, columns)?;
            check_norms(&rig.device, &x, columns, 2e-5)
        })
    })
}

#[test]
fn one_huge_row() -> Result<()> {
    on_lavapipe(|rig| {
        let x = random_f32s(1, HUGE);
        check_softmax(&rig.device, &x, HUGE)?;
        check_norms(&rig.device, &x, HUGE, 2e-5)
    })
}

#[test]
fn softmax_takes_masks_and_extremes() -> Result<()> {
    on_every_rig(|rig| {
        let masked = f32::NEG_INFINITY;
        let rows = [
            [masked, masked, 1.0, 2.0],
            [1e4, 1e4 - 1.0, 0.0, masked],
            [-1e4; 4],
            [f32::MIN; 4],
            [3e38, 3e38, 0.0, 1.0],
        ];
        check_softmax(&rig.device, rows.as_flattened(), 4)?;
        let mut long = vec![masked; 700];
        long[650..].fill(3.0);
        check_softmax(&rig.device, &long, 700)
    })
}

#[test]
fn layer_norm_keeps_a_small_spread_round_a_large_mean() -> Result<()> {
    on_both_targets(|rig| {
        // The mean of the squares less the square of the mean would have no right digit.
        let x: Vec<f32> = random_f32s(1, 300).iter().map(|it| it + 4000.0).collect();
        check_norms(&rig.device, &x, 100, 5e-3)
    })
}

#[test]
fn softmax_of_a_closure_with_a_long_loop() -> Result<()> {
    on_lavapipe(|rig| {
        let zeros = iota(&rig.device, 64).map(|i| (counted_to(i + 5000) - i - 5000).cast::<f32>());
        assert_near(&zeros.softmax(64)?.download()?, &[1.0 / 64.0; 64], 1e-6, 0.0);
        Ok(())
    })
}

#[test]
fn halves_are_computed_as_floats() -> Result<()> {
    on_lavapipe(|rig| {
        // Their squares are no `f16`s.
        let (x, weights) = (rig.device.upload(&[f16::from_f32(1000.0); 8])?, rig.device.upload(&[f16::ONE; 4])?);
        assert_eq!(x.rms_norm(&weights, 0.0)?.download()?, [f16::ONE; 8]);
        assert_eq!(x.map(activation::gelu).softmax(4)?.download()?, [f16::from_f32(0.25); 8]);
        Ok(())
    })
}

#[test]
fn activations_match_their_definitions() -> Result<()> {
    use activation::*;
    let sigmoid_of = |x: f64| 1.0 / (1.0 + (-x).exp());
    let expected = |x: f64| {
        let inner = (2.0 / std::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3));
        let gelus = [libm::erf(x / 2f64.sqrt()), inner.tanh()].map(|it| x / 2.0 * (1.0 + it));
        let (elu, softplus) = (if x < 0.0 { x.exp_m1() } else { x }, if x > 100.0 { x } else { x.exp().ln_1p() });
        [x.max(0.0), x.max(x / 8.0), elu, sigmoid_of(x), x.tanh(), x * sigmoid_of(x), softplus, gelus[0], gelus[1]]
    };
    let large = [20.0, 88.0, 89.0, 1e4, 1e20, f32::MAX].into_iter().flat_map(|it| [it, -it]);
    let x: Vec<f32> = (-120..=120).map(|it| it as f32 / 10.0).chain(large).collect();
    on_every_rig(|rig| {
        let all = |x: Val<f32>| {
            val::<[f32; 9]>([
                relu(x),
                leaky_relu(x, 0.125),
                elu(x),
                sigmoid(x),
                tanh(x),
                silu(x),
                softplus(x),
                gelu(x),
                gelu_tanh(x),
            ])
        };
        for (found, &x) in rig.device.upload(&x)?.map(all).collect()?.download()?.iter().zip(&x) {
            println!("at {x}");
            assert_near(found, &expected(x.into()), 2e-6, 1.0);
        }
        Ok(())
    })
}

#[test]
fn rows_that_do_not_fit_are_errors() -> Result<()> {
    on_interpreters(|rig| {
        let (six, four) = (rig.device.zeros::<f32>(6)?, rig.device.zeros(4)?);
        assert_error(six.softmax(4), "softmax: 6 elements do not make rows of 4");
        assert_error(six.log_softmax(0), "log_softmax: 6 elements do not make rows of 0");
        assert_error(six.rms_norm(&four, 0.0), "rms_norm: 6 elements do not make rows of 4");
        assert_error(six.layer_norm(&six, &four, 0.0), "layer_norm: the number of biases is 4, and must be 6");
        Ok(())
    })
}
