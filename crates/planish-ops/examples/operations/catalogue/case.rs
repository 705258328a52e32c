//! One operation, ready to run: its inputs on the device, and the result that it must give.
//!
//! Inputs and results are also kept as plain words, so that another library can be given the same problem.

use anyhow::{Result, bail, ensure};
use planish_ops::Compacted;
use planish_ops::prelude::*;

/// The bits of an array.
pub type Words = Vec<u32>;

pub struct Case {
    /// The size of the input, for people.
    pub size: String,
    #[allow(dead_code, reason = "only the benchmark's peers read them")]
    pub inputs: Vec<Words>,
    pub expected: Expected,
    pub run: Box<dyn Run>,
}

/// Work that can be done again and again, since it leaves its inputs as they are.
pub trait Run {
    /// Hands the work to the device, and returns at once.
    fn start(&mut self) -> Result<()>;
    fn wait(&mut self) -> Result<()>;
    /// What the last run gave.
    fn outputs(&mut self) -> Result<Vec<Words>>;
}

impl Case {
    /// Uploads the inputs, which are a `Vec` or a tuple of them.
    pub fn new<I: Inputs, O: Output + 'static>(
        device: &Device,
        inputs: I,
        expected: Expected,
        mut operation: impl FnMut(&I::Buffers) -> planish_ops::Result<O> + 'static,
    ) -> Result<Case> {
        let mut arrays = Vec::new();
        let buffers = inputs.upload(device, &mut arrays)?;
        let case = Case::on_device(device, amount(arrays[0].len()), expected, move || operation(&buffers));
        Ok(Case { inputs: arrays, ..case })
    }

    /// For an operation that holds its own inputs.
    pub fn on_device<O: Output + 'static>(
        device: &Device,
        size: String,
        expected: Expected,
        operation: impl FnMut() -> planish_ops::Result<O> + 'static,
    ) -> Case {
        let run = Planish { device: device.clone(), operation: Box::new(operation), output: None };
        Case { size, inputs: Vec::new(), expected, run: Box::new(run) }
    }

    /// For an input that the length of its first array does not describe.
    pub fn sized(self, size: String) -> Case {
        Case { size, ..self }
    }
}

/// `2^20`, or `1000`.
pub fn amount(count: usize) -> String {
    if count.is_power_of_two() && count > 4096 { format!("2^{}", count.ilog2()) } else { count.to_string() }
}

struct Planish<O> {
    device: Device,
    operation: Box<dyn FnMut() -> planish_ops::Result<O>>,
    output: Option<O>,
}

impl<O: Output> Run for Planish<O> {
    fn start(&mut self) -> Result<()> {
        // The last result goes back to the device's pool first, so that this one can have its memory.
        self.output = None;
        self.output = Some((self.operation)()?);
        Ok(self.device.flush()?)
    }

    fn wait(&mut self) -> Result<()> {
        Ok(self.device.wait()?)
    }

    fn outputs(&mut self) -> Result<Vec<Words>> {
        self.output.as_ref().map_or(Ok(Vec::new()), O::read)
    }
}

pub trait Inputs {
    type Buffers: 'static;
    fn upload(self, device: &Device, arrays: &mut Vec<Words>) -> Result<Self::Buffers>;
}

impl<T: Data> Inputs for Vec<T> {
    type Buffers = Buffer<T>;
    fn upload(self, device: &Device, arrays: &mut Vec<Words>) -> Result<Buffer<T>> {
        arrays.push(words(&self));
        Ok(device.upload(&self)?)
    }
}

/// What an operation returns.
pub trait Output {
    fn read(&self) -> Result<Vec<Words>>;
}

impl<T: Data> Output for Buffer<T> {
    fn read(&self) -> Result<Vec<Words>> {
        Ok(vec![words(&self.download()?)])
    }
}

impl<T: Data> Output for OnDevice<T> {
    fn read(&self) -> Result<Vec<Words>> {
        Output::read(self.buffer())
    }
}

impl<T: Data> Output for Compacted<T> {
    fn read(&self) -> Result<Vec<Words>> {
        Ok(vec![words(&self.download()?)])
    }
}

macro_rules! tuple {
    ($($T:ident $i:tt),*) => {
        impl<$($T: Inputs),*> Inputs for ($($T,)*) {
            type Buffers = ($($T::Buffers,)*);
            fn upload(self, device: &Device, arrays: &mut Vec<Words>) -> Result<Self::Buffers> {
                Ok(($(self.$i.upload(device, arrays)?,)*))
            }
        }

        impl<$($T: Output),*> Output for ($($T,)*) {
            fn read(&self) -> Result<Vec<Words>> {
                Ok([$(self.$i.read()?),*].concat())
            }
        }
    };
}
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);

fn words<T: Data>(items: &[T]) -> Words {
    let mut bytes = vec![0; items.len() * T::LAYOUT.stride()];
    T::write_all(items, &mut bytes);
    u32::read_all(&bytes)
}

/// The arrays of a right result.
pub struct Expected {
    arrays: Vec<Words>,
    /// Without one, the bits must be equal.
    tolerance: Option<f32>,
}

pub fn exactly<T: Data>(items: &[T]) -> Expected {
    Expected { arrays: vec![words(items)], tolerance: None }
}

/// Floats, each of which may be off by a ten-thousandth of the largest.
pub fn about(items: impl IntoIterator<Item = f64>) -> Expected {
    let items: Vec<f32> = items.into_iter().map(|item| item as f32).collect();
    let largest = items.iter().fold(0.0f32, |largest, item| largest.max(item.abs()));
    Expected { arrays: vec![words(&items)], tolerance: Some(largest * 1e-4) }
}

impl Expected {
    /// Adds a further array.
    pub fn and<T: Data>(mut self, items: &[T]) -> Expected {
        self.arrays.push(words(items));
        self
    }

    /// # Errors
    /// Names the first difference.
    pub fn check(&self, outputs: &[Words]) -> Result<()> {
        let lengths = |arrays: &[Words]| Vec::from_iter(arrays.iter().map(Vec::len));
        let (found, wanted) = (lengths(outputs), lengths(&self.arrays));
        ensure!(found == wanted, "the arrays have {found:?} words, not {wanted:?}");
        for (array, (output, expected)) in outputs.iter().zip(&self.arrays).enumerate() {
            for (index, (&found, &wanted)) in output.iter().zip(expected).enumerate() {
                let (a, b) = (f32::from_bits(found), f32::from_bits(wanted));
                match self.tolerance {
                    None if found == wanted => {}
                    Some(tolerance) if (a - b).abs() <= tolerance => {}
                    None => bail!("word {index} of array {array} is {found}, not {wanted}"),
                    Some(_) => bail!("element {index} of array {array} is {a}, not {b}"),
                }
            }
        }
        Ok(())
    }
}
