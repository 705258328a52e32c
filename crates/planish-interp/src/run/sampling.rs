//! Images: their sizes, the places of their texels, and filtering.

use planish_spec::arith::encode_float;

use super::{Machine, Result};
use crate::code::{Row, Sample, address};
use crate::{Buffer, Extent, FaultKind, Sampler, Wrap};

impl Machine<'_> {
    /// The area and the shape of an image, unless it has none and that can be tolerated.
    fn image(&mut self, image: Row, lane: usize) -> Result<Option<(usize, Extent)>> {
        let Some((area, _)) = self.whole(image, lane)? else { return Ok(None) };
        let buffer = &self.memory.areas[area].buffer;
        let is_whole =
            |extent: &Extent| (1..=buffer.bytes.len() as u64 / Extent::TEXEL_BYTES).contains(&extent.texels());
        match buffer.extent.filter(is_whole) {
            Some(extent) => Ok(Some((area, extent))),
            None => {
                let name = self.memory.name(self.rows.bits(image)[lane].get());
                Err(self.fault(FaultKind::Usage, lane, format!("what is bound to {name} is not an image")))
            }
        }
    }

    pub(super) fn measure(&mut self, to: Row, image: Row) -> Result {
        self.try_each_lane(|machine, lane| {
            let measures = machine
                .image(image, lane)?
                .map(|(_, Extent { size: [x, y, z], layers, levels })| [x, y, z, layers, levels]);
            (0..5).for_each(|index| {
                machine.rows.set(to + index, lane, measures.map(|measures| measures[index as usize].into()))
            });
            Ok(())
        })
    }

    pub(super) fn texel(&mut self, to: Row, image: Row, position: [Row; 5]) -> Result {
        self.try_each_lane(|machine, lane| {
            let (found, rows) = (machine.image(image, lane)?, machine.rows);
            let pointer = || {
                let [x, y, z, layer, level] = position.map(|row| rows.get(row, lane).map(|bits| bits as u32));
                let (base, position, layer, level) = (rows.get(image, lane)?, [x?, y?, z?], layer?, level?);
                let offset = found.and_then(|(_, extent)| extent.offset(position, layer, level));
                Some(offset.map_or(base | address::OUT_OF_BOUNDS, |offset| base + offset))
            };
            rows.set(to, lane, pointer());
            Ok(())
        })
    }

    pub(super) fn sample(&mut self, sample: &Sample) -> Result {
        self.steps += 64;
        self.try_each_lane(|machine, lane| {
            let texel = machine
                .image(sample.image, lane)?
                .and_then(|(area, extent)| machine.look_up(sample, area, extent, lane));
            let bits = |value: f64| if sample.ty.ty.is_float() { encode_float(value, 32) } else { value as u64 };
            (0..4).for_each(|index| {
                machine.rows.set(sample.to + index, lane, texel.map(|texel| bits(texel[index as usize])))
            });
            Ok(())
        })
    }

    fn look_up(&self, sample: &Sample, area: usize, extent: Extent, lane: usize) -> Option<Texel> {
        let word = |row: Row| self.rows.get(row, lane).map(|bits| bits as u32);
        let real = |row: Row| word(row).map(|bits| f64::from(f32::from_bits(bits))).filter(|value| value.is_finite());
        let ([x, y, z], [i, j, k]) = (sample.position.map(real), sample.offset.map(word));
        let mut sampler = self.memory.sampler(self.rows.get(sample.sampler, lane)?);
        sampler.is_linear &= sample.ty.ty.is_float();
        let (faces, mut position) = (if sample.ty.is_cube() { 6 } else { 1 }, [x?, y?, z?]);
        let mut layer =
            (real(sample.layer)?.round_ties_even() as u32).min((extent.layers / faces).saturating_sub(1)) * faces;
        if sample.ty.is_cube() {
            let (face, on_face) = cube_face(position)?;
            (layer, position, sampler.wrap) = (layer + face, on_face, Wrap::Clamp);
        }
        let lookup = Lookup {
            image: &self.memory.areas[area].buffer,
            extent,
            sampler,
            is_float: sample.ty.ty.is_float(),
            axes: sample.ty.axes(),
            position,
            offset: [i?, j?, k?].map(|offset| (offset as i32).into()),
            layer,
            reference: sample.reference.map_or(Some(None), |row| real(row).map(Some))?,
        };
        match sample.gather {
            Some(component) => lookup.gather(word(component)? as usize),
            None => lookup.filter(real(sample.level)?),
        }
    }
}

/// An `f64` holds any float or integer of 32 bits.
type Texel = [f64; 4];

/// The face that a direction meets, and where.
fn cube_face([x, y, z]: [f64; 3]) -> Option<(u32, [f64; 3])> {
    let (axis, major, s, t) = if z.abs() >= x.abs().max(y.abs()) {
        (2, z, x * z.signum(), -y)
    } else if y.abs() >= x.abs() {
        (1, y, x, z * y.signum())
    } else {
        (0, x, -z * x.signum(), -y)
    };
    (major != 0.0)
        .then(|| (2 * axis + u32::from(major < 0.0), [s, t, 0.0].map(|along| 0.5 * along / major.abs() + 0.5)))
}

struct Lookup<'a> {
    image: &'a Buffer,
    extent: Extent,
    sampler: Sampler,
    is_float: bool,
    axes: usize,
    position: [f64; 3],
    offset: [i64; 3],
    layer: u32,
    reference: Option<f64>,
}

impl Lookup<'_> {
    fn filter(&self, level: f64) -> Option<Texel> {
        let level = level.clamp(0.0, f64::from(self.extent.levels - 1));
        if !self.sampler.is_linear {
            let level = (level + 0.5).ceil() as u32 - 1;
            return self.fetch(self.corner(level, 0.0).0, level);
        }
        let mut sum = [0.0; 4];
        for (level, level_weight) in [(level.floor(), 1.0 - level.fract()), (level.ceil(), level.fract())] {
            let (corner, fractions) = self.corner(level as u32, 0.5);
            for step in 0..1 << self.axes {
                let steps = [0, 1, 2].map(|axis| step >> axis & 1);
                let weight: f64 = (0..self.axes)
                    .map(|axis| if steps[axis] == 1 { fractions[axis] } else { 1.0 - fractions[axis] })
                    .product();
                let texel = self.fetch([0, 1, 2].map(|axis| corner[axis] + steps[axis]), level as u32)?;
                (0..4).for_each(|index| sum[index] += level_weight * weight * texel[index]);
            }
        }
        Some(sum)
    }

    fn gather(&self, component: usize) -> Option<Texel> {
        let ([x, y, _], _) = self.corner(0, 0.5);
        let [a, b, c, d] =
            [(0, 1), (1, 1), (1, 0), (0, 0)].map(|(i, j)| self.fetch([x + i, y + j, 0], 0)?.get(component).copied());
        Some([a?, b?, c?, d?])
    }

    /// The texel that holds the position less `shift` texels, and how far into it that is.
    fn corner(&self, level: u32, shift: f64) -> ([i64; 3], [f64; 3]) {
        let size = self.extent.size_at(level);
        let texels = [0, 1, 2].map(|axis| (self.position[axis] * f64::from(size[axis]) - shift).clamp(-1e18, 1e18));
        (
            [0, 1, 2].map(|axis| texels[axis].floor() as i64 + self.offset[axis]),
            texels.map(|along| along - along.floor()),
        )
    }

    fn fetch(&self, texel: [i64; 3], level: u32) -> Option<Texel> {
        let size = self.extent.size_at(level).map(i64::from);
        let wrap = |axis: usize| match self.sampler.wrap {
            _ if axis >= self.axes => 0,
            Wrap::Repeat => texel[axis].rem_euclid(size[axis]),
            Wrap::Clamp => texel[axis].clamp(0, size[axis] - 1),
            Wrap::Mirror => {
                let doubled = texel[axis].rem_euclid(2 * size[axis]);
                doubled.min(2 * size[axis] - 1 - doubled)
            }
        };
        let offset = self.extent.offset([0, 1, 2].map(|axis| wrap(axis) as u32), self.layer, level)? as usize;
        let real = |bits: u64| if self.is_float { f32::from_bits(bits as u32).into() } else { bits as f64 };
        let [r, g, b, a] = [0, 4, 8, 12].map(|component| self.image.get(offset + component, 4).map(real));
        Some(match self.reference {
            Some(reference) => [f64::from(reference <= r?); 4],
            None => [r?, g?, b?, a?],
        })
    }
}
