//! The things that can be seen of a run, each a scalar.

use planish_interp::{Effect, Extent, Interface, Port, Scalar, Slot};
use planish_spec::arith::{Number, decode_float};
use planish_spec::literal;

use crate::input::Run;
use crate::layout::Layout;

/// A run writes little of a buffer, so its cells are passed over this many at a time.
const STRETCH: usize = 64;

#[derive(Clone, Copy)]
pub enum Site {
    Memory {
        area: usize,
        cell: usize,
    },
    IsDiscarded {
        invocation: usize,
    },
    Output {
        invocation: usize,
        /// Its index among the outputs of the module that the site came from. The other's is often the same.
        port: usize,
        slot: Slot,
        ty: Scalar,
    },
    /// An argument of one of [`Observed::effects`].
    Argument {
        effect: usize,
        index: usize,
        ty: Scalar,
    },
}

/// A run, with what is needed to read it.
pub struct Observed<'a> {
    pub layout: &'a Layout,
    pub interface: &'a Interface,
    pub run: &'a Run,
    /// Invocations may run in any order, but each one's effects keep theirs.
    pub effects: Vec<&'a Effect>,
}

impl<'a> Observed<'a> {
    pub fn new(layout: &'a Layout, interface: &'a Interface, run: &'a Run) -> Observed<'a> {
        let mut effects: Vec<&Effect> = run.report.effects.iter().collect();
        effects.sort_by_key(|effect| effect.invocation);
        Observed { layout, interface, run, effects }
    }

    /// Describes the first effect or emit that only one of two runs has. Arguments are sites, and are not compared here.
    pub fn unmatched_effect(&self, other: &Observed<'_>) -> Option<String> {
        if let Some(text) = self.unmatched_item(other) {
            return Some(text);
        }
        let [ours, theirs] = [self, other].map(|observed| &observed.effects);
        let is_alike = |(a, b): &(&&Effect, &&Effect)| (a.invocation, &a.action) == (b.invocation, &b.action);
        let common = ours.iter().zip(theirs).take_while(is_alike).count();
        let unmatched = [ours, theirs].map(|effects| effects.get(common));
        let invocation = unmatched.iter().flatten().map(|effect| effect.invocation).min()?;
        let position = ours[..common].iter().filter(|effect| effect.invocation == invocation).count();
        let [was, is] = unmatched.map(|effect| match effect {
            Some(effect) if effect.invocation == invocation => effect.action.to_string(),
            _ => "absent".into(),
        });
        Some(format!("invocation {invocation}'s effect {position} was {was} and is {is}"))
    }

    /// Describes the first vertex, primitive or launch of workgroups that only one of two runs gives.
    fn unmatched_item(&self, other: &Observed<'_>) -> Option<String> {
        let [ours, theirs] = [self, other].map(|observed| &observed.run.report.labels);
        let common = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
        let [was, is] =
            [ours, theirs].map(|labels| labels.get(common).map_or("nothing more".into(), ToString::to_string));
        (ours != theirs).then(|| format!("where the first module gives {was}, the second gives {is}"))
    }

    /// Every site, but for those in stretches of memory that are the same in `other`.
    pub fn sites(&self, other: &planish_interp::Resources) -> Vec<Site> {
        let mut sites = Vec::new();
        for (area, memory) in self.layout.areas.iter().enumerate() {
            let Some(handle) = memory.handle else { continue };
            let (ours, theirs) = (self.run.resources.buffer(handle), other.buffer(handle));
            if ours == theirs {
                continue;
            }
            let present = memory.cells.partition_point(|cell| cell.offset as usize + cell.size() <= ours.bytes().len());
            for (first, cells) in (0..).step_by(STRETCH).zip(memory.cells[..present].chunks(STRETCH)) {
                let last = cells[cells.len() - 1];
                if !ours.matches_within(theirs, cells[0].offset as usize..last.offset as usize + last.size()) {
                    sites.extend((first..first + cells.len()).map(|cell| Site::Memory { area, cell }));
                }
            }
        }
        for (invocation, values) in self.run.report.outputs.iter().enumerate() {
            sites.push(Site::IsDiscarded { invocation });
            let ports = self.interface.outputs.iter().zip(values.iter().flatten()).enumerate();
            let defined = ports.filter(|(_, (_, bits))| bits.is_some());
            sites.extend(defined.map(|(port, (&Port { slot, ty, .. }, _))| Site::Output {
                invocation,
                port,
                slot,
                ty,
            }));
        }
        for (effect, Effect { values, .. }) in self.effects.iter().enumerate() {
            let arguments = values.iter().enumerate();
            sites.extend(
                arguments.filter_map(|(index, value)| Some(Site::Argument { effect, index, ty: value.as_ref()?.ty })),
            );
        }
        sites
    }

    /// What is there, if it is defined.
    pub fn value(&self, site: Site) -> Option<Number> {
        let outputs = &self.run.report.outputs;
        let (ty, bits) = match site {
            Site::Memory { area, cell } => return self.layout.areas[area].get(cell, &self.run.resources),
            Site::IsDiscarded { invocation } => (Scalar::Bool, outputs.get(invocation)?.is_none().into()),
            Site::Output { invocation, slot: slot @ Slot::RayData { .. }, ty, .. }
                if self.interface.outputs.iter().all(|port| port.slot != slot) =>
            {
                // A payload that the shader never mentions goes back as it came.
                (ty, self.run.ports.draw(slot, 0, ty, invocation))
            }
            Site::Output { invocation, port, slot, ty } => {
                let values = self.interface.outputs.iter().zip(outputs.get(invocation)?.as_ref()?);
                let mut likeliest_first = values.clone().skip(port).take(1).chain(values);
                (ty, likeliest_first.find_map(|(port, bits)| bits.filter(|_| port.slot == slot))?)
            }
            Site::Argument { effect, index, ty } => (ty, self.effects.get(effect)?.values.get(index)?.as_ref()?.bits),
        };
        Some(Number { ty, bits })
    }

    /// What is there, if every device must give it. Vulkan promises no infinity or NaN that was not asked for.
    pub fn promised(&self, site: Site) -> Option<Number> {
        let is_special = |Number { ty, bits }: Number| ty.is_float() && !decode_float(bits, ty.width()).is_finite();
        self.value(site).filter(|&value| !is_special(value) || self.layout.preserved_widths.contains(&value.ty.width()))
    }

    /// Says that a site had one value and has another.
    pub fn describe(&self, site: Site, values: [Option<Number>; 2]) -> String {
        let (place, signed) = self.name(site);
        let [was, is] = values.map(|value| value.map_or("undefined".into(), |number| literal::format(number, signed)));
        format!("{place} was {was} and is {is}")
    }

    /// What a message calls a site, and whether an integer there is signed.
    pub fn name(&self, site: Site) -> (String, bool) {
        match site {
            Site::Memory { area, cell } => {
                let (area, cell) = (&self.layout.areas[area], self.layout.areas[area].cells[cell]);
                let is_image = area.handle.is_some_and(|handle| self.run.resources.buffer(handle).extent().is_some());
                let within = match area.ty {
                    Some(ty) => format!(
                        "{} at byte {}",
                        self.interface.types.path(ty, cell.offset).trim_start_matches('.'),
                        cell.offset
                    ),
                    None if is_image => {
                        format!("component {} of texel {}", cell.offset / 4 % 4, cell.offset / Extent::TEXEL_BYTES)
                    }
                    None => format!("byte {}", cell.offset),
                };
                (format!("{within} of {}", area.name), cell.signed)
            }
            Site::IsDiscarded { invocation } => (format!("whether fragment {invocation} is discarded"), false),
            Site::Output { invocation, slot, .. } => {
                (format!("the output at {slot} of {}", self.run.report.labels[invocation]), false)
            }
            Site::Argument { effect, index, .. } => {
                let Effect { invocation, action, .. } = self.effects[effect];
                (format!("value {index} of {action} in invocation {invocation}"), false)
            }
        }
    }
}
