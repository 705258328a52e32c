//! `y = a * x + y` on the best device, checked against the host.

use anyhow::ensure;
use planish_gpu::prelude::*;

fn main() -> anyhow::Result<()> {
    let saxpy = kernel("saxpy", |a: Val<f32>, x: In<f32>, y: InOut<f32>| {
        for_each(y.len(), |i| y.set(i, a * x.at(i) + y.at(i)));
    })?;

    let xs: Vec<f32> = (0..1_000_000).map(|i| i as f32).collect();
    let ys = vec![0.5; xs.len()];

    let device = Device::best()?;
    let (x, mut y) = (device.upload(&xs)?, device.upload(&ys)?);
    saxpy.run(&device, (2.0, &x, &mut y))?;

    let expected: Vec<f32> = xs.iter().zip(&ys).map(|(x, y)| 2.0 * x + y).collect();
    ensure!(y.download()? == expected, "the device and the host disagree");
    println!("{} elements are right on {}", xs.len(), device.info());
    Ok(())
}
