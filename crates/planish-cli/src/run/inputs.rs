//! The inputs of a graphics stage, from `--input`.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use planish::interp::{Interface, MAX_INVOCATIONS, Port, Rate, Slot, Stage};
use planish_spec::BuiltIn;

use super::args::{Args, Assignment};
use super::data::Data;

pub struct Inputs {
    /// The values of each slot, for each invocation or vertex in turn.
    given: HashMap<Slot, Vec<u64>>,
    /// How many vertices a patch or a primitive has.
    vertices: usize,
}

/// What `--input` calls the variable that a port is in: a location, the name of a built-in, or `payload`.
fn key_of(port: &Port) -> String {
    match port.slot {
        Slot::Location { location, .. } => location.to_string(),
        slot => slot.to_string().split('[').next().unwrap_or_default().to_owned(),
    }
}

impl Inputs {
    pub fn read(args: &Args, interface: &Interface) -> Result<Inputs> {
        let ports = || interface.inputs.iter().filter(|port| port.vertex == 0);
        let vertices = match interface.entry_point.stage {
            Stage::TessellationControl | Stage::TessellationEvaluation => args.patch_vertices.into(),
            _ => interface.inputs.iter().map(|port| port.vertex as usize + 1).max().unwrap_or(1),
        };
        let mut given = HashMap::<Slot, Vec<u64>>::new();
        for Assignment { key, value } in &args.input {
            let ports: Vec<&Port> = ports().filter(|port| key_of(port) == *key).collect();
            let mut add = || -> Result<()> {
                let data = Data::read(value)?;
                ensure!(!ports.is_empty(), "the shader has no input at that location or of that name");
                ensure!(data.count().is_multiple_of(ports.len() as u64), "the input has {} components", ports.len());
                let count = data.count().min((MAX_INVOCATIONS * vertices * ports.len()) as u64) as usize;
                for (index, port) in ports.iter().cycle().take(count).enumerate() {
                    given.entry(port.slot).or_default().push(data.bits(index, port.ty, port.signed)?);
                }
                Ok(())
            };
            add().with_context(|| format!("--input {key}"))?;
        }
        for port in ports().filter(|port| !given.contains_key(&port.slot)) {
            match port.slot {
                Slot::Location { location, .. } => {
                    bail!("the shader has an input at location {location}; give it with --input")
                }
                Slot::Payload { .. } => bail!("the shader takes a payload; give it with --input payload=DATA"),
                Slot::BuiltIn { .. } | Slot::RayData { .. } => {}
            }
        }
        Ok(Inputs { given, vertices })
    }

    /// Unless they are given, quads lie side by side from the top left corner, and vertices count from 0.
    pub fn value(&self, port: &Port, index: usize) -> u64 {
        if let Some(values) = self.given.get(&port.slot).filter(|values| !values.is_empty()) {
            let turn = if port.rate == Rate::Vertex { index * self.vertices + port.vertex as usize } else { index };
            return values[turn % values.len()];
        }
        let Slot::BuiltIn { built_in, element } = port.slot else { return 0 };
        let coordinates = [(index / 4 * 2 + index % 2) as f32 + 0.5, (index / 2 % 2) as f32 + 0.5, 0.0, 1.0];
        match built_in {
            BuiltIn::VertexIndex => index as u64,
            BuiltIn::FragCoord => coordinates[element as usize % 4].to_bits().into(),
            BuiltIn::FrontFacing => 1,
            BuiltIn::PatchVertices => self.vertices as u64,
            _ => 0,
        }
    }
}
