//! One run of a program on the interpreter: what is bound, and what is left there.

use anyhow::Result;
use planish_interp::{Binding, Buffer, Checks, Extent, Handle, Port, Program, Report, Resources, Slot};
use planish_testkit::{BINDINGS, to_bytes, to_words};

use crate::generate::{
    ADDRESS_BINDING, ARRAY_BINDING, Descriptor, IMAGE_SIZE, MAX_INVOCATIONS, Needs, Stage, TEXTURE_LEVELS,
};
use crate::inputs::Dispatch;

pub struct Environment<'a> {
    needs: Needs,
    dispatch: &'a Dispatch,
    resources: Resources,
    buffers: [Handle; BINDINGS],
    storage_image: Option<Handle>,
}

fn binding(binding: u32) -> Binding {
    Binding { set: 0, binding }
}

impl Environment<'_> {
    pub fn new(needs: Needs, dispatch: &Dispatch) -> Environment<'_> {
        let mut resources = Resources::default();
        resources.push_constants = to_bytes(&dispatch.1);
        let mut buffers = dispatch.0.each_ref().map(|words| resources.add_buffer(Buffer::from_words(words)));
        if needs.overlaps {
            buffers[1] = buffers[0];
        }
        (0..).zip(buffers).for_each(|(number, handle)| resources.bind(binding(number), handle));
        let address = resources.add_buffer(Buffer::new(buffers[0].address().to_le_bytes().into()));
        resources.bind(binding(ADDRESS_BINDING), address);
        for _ in 0..2 {
            resources.bind(binding(ARRAY_BINDING), buffers[0]);
        }
        let mut environment = Environment { needs, dispatch, resources, buffers, storage_image: None };
        if needs.has_images {
            environment.bind_images();
        }
        environment
    }

    /// The random words that images and a stage's inputs are made from.
    fn words(&self) -> &[u32] {
        self.dispatch.0.as_flattened()
    }

    fn bind_images(&mut self) {
        let extent = Extent { size: [IMAGE_SIZE, IMAGE_SIZE, 1], layers: 1, levels: TEXTURE_LEVELS };
        let whole = self.words().iter().take(extent.texels() as usize * 4).map(|word| f32::from(*word as u8).to_bits());
        let texture = self.resources.add_buffer(Buffer::image(extent, to_bytes(&Vec::from_iter(whole))));

        let extent = Extent { size: [IMAGE_SIZE, MAX_INVOCATIONS, 1], layers: 1, levels: 1 };
        let texels = self.words().iter().rev().take(extent.texels() as usize).flat_map(|&red| [red, 0, 0, 1]);
        let storage = self.resources.add_buffer(Buffer::image(extent, to_bytes(&Vec::from_iter(texels))));
        for (descriptor, image) in [
            (Descriptor::Texture, texture),
            (Descriptor::Combined, texture),
            (Descriptor::Storage, storage),
            (Descriptor::StorageAlias, storage),
        ] {
            self.resources.bind(binding(descriptor as u32), image);
        }
        self.storage_image = Some(storage);
    }

    pub fn run(&mut self, program: &Program) -> Result<Report> {
        let (checks, words) = (Checks::default(), self.dispatch.0.as_flattened());
        if self.needs.stage == Stage::Compute {
            return Ok(program.dispatch([1; 3], &mut self.resources, &checks)?);
        }
        let input = |port: &Port, invocation: usize| {
            let whole = match port.slot {
                Slot::Location { location: 1, component, .. } => words[invocation * 2 + component as usize] % 8,
                _ => invocation as u32,
            };
            u64::from((whole as f32).to_bits())
        };
        Ok(program.shade(self.needs.invocations as usize, &input, &mut self.resources, &checks)?)
    }

    /// The words of the buffers, end to end.
    pub fn buffers(&self) -> impl Iterator<Item = u32> {
        self.buffers.iter().flat_map(|&handle| to_words(self.resources.buffer(handle).bytes()))
    }

    pub fn storage_image(&self) -> Vec<u32> {
        self.storage_image.map_or(Vec::new(), |handle| to_words(self.resources.buffer(handle).bytes()))
    }
}
