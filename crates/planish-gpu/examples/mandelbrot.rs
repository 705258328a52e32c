//! Draws the Mandelbrot set to `mandelbrot.png`, or to the path that is given, and checks it against the host.

use std::fs::File;
use std::io::BufWriter;

use anyhow::{Context, ensure};
use planish_gpu::prelude::*;

const WIDTH: u32 = 960;
const HEIGHT: u32 = 720;
const MAX_STEPS: u32 = 100;

#[derive(Clone, Copy, Data)]
struct View {
    corner: Vec2<f32>,
    pixel_size: f32,
}

/// How many steps the orbit of `c` takes to escape.
fn escape_time(c: Val<Vec2<f32>>) -> Val<u32> {
    let (z, mut steps) = (var(c), var(0));
    loop_(|| {
        let [x, y] = z.get().fields();
        if_(steps.get().eq(MAX_STEPS) | (x * x + y * y).gt(4.0), break_);
        z.set(vec2(x * x - y * y, 2.0 * x * y) + c);
        steps += 1;
    });
    steps.get()
}

fn escape_time_on_host(c: [f32; 2]) -> u32 {
    let orbit = std::iter::successors(Some(c), |&[x, y]| Some([x * x - y * y + c[0], 2.0 * x * y + c[1]]));
    orbit.take(MAX_STEPS as usize).take_while(|[x, y]| x * x + y * y <= 4.0).count() as u32
}

fn main() -> anyhow::Result<()> {
    let draw = kernel("mandelbrot", |view: Val<View>, times: InOut<u32>, colours: InOut<u32>| {
        let ViewFields { corner, pixel_size } = view.fields();
        for_each_2d(WIDTH, HEIGHT, |x, y| {
            let steps = escape_time(corner + vec2(x, y).cast::<Vec2<f32>>() * pixel_size);
            let glow = steps.eq(MAX_STEPS).select(0.0, (steps.cast::<f32>() / MAX_STEPS as f32).sqrt());
            times.set(y * WIDTH + x, steps);
            colours.set(y * WIDTH + x, vec4(glow * glow * 2.0, glow * 1.2, glow.sqrt(), 1.0).pack_unorm8());
        });
    })?;

    let view = View { corner: Vector([-2.2, -1.2]), pixel_size: 3.2 / WIDTH as f32 };
    let device = Device::best()?;
    let (mut times, mut colours) = (device.scratch(WIDTH * HEIGHT)?, device.scratch(WIDTH * HEIGHT)?);
    draw.run(&device, (view, &mut times, &mut colours))?;

    // A device may round differently, and near the edge of the set that changes an orbit.
    let point = |i: u32| {
        [
            view.corner.0[0] + (i % WIDTH) as f32 * view.pixel_size,
            view.corner.0[1] + (i / WIDTH) as f32 * view.pixel_size,
        ]
    };
    let differing = (0..).zip(times.download()?).filter(|&(i, steps)| steps != escape_time_on_host(point(i))).count();
    ensure!(differing < (WIDTH * HEIGHT / 200) as usize, "{differing} pixels differ from the host's");

    let path = std::env::args().nth(1).unwrap_or("mandelbrot.png".into());
    let file = File::create(&path).with_context(|| format!("cannot create {path}"))?;
    let mut encoder = png::Encoder::new(BufWriter::new(file), WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&colours.download()?.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<u8>>())?;
    writer.finish()?;
    println!("{path} was drawn on {}; {differing} pixels differ from the host's", device.info());
    Ok(())
}
