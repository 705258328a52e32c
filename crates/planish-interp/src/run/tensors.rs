//! The way from an element of a cooperative matrix to its place in a tensor, as `SPV_NV_cooperative_matrix2` gives it.

use crate::code::Term;
use crate::code::matrices::{Addressing, Clamp, Locate, TensorView, ViewType};

const MAX_AXES: usize = 5;

#[derive(Clone, Copy)]
pub enum Place {
    /// `offset` is in bytes. The coordinates are those of the block, and those within it.
    Memory {
        offset: u64,
        coordinates: [[u32; MAX_AXES]; 2],
    },
    Clipped,
    Clamped,
}

impl Place {
    pub fn at(offset: u64) -> Place {
        Place::Memory { offset, coordinates: Default::default() }
    }
}

/// One invocation's layout and view.
pub struct Tensor<'a> {
    axes: Vec<[u32; 5]>,
    clamp: Clamp,
    view: Option<(TensorView<u32>, &'a ViewType)>,
}

fn read_all<const N: usize>(terms: [Term; N], read: &impl Fn(Term) -> Option<u32>) -> Option<[u32; N]> {
    let values = terms.map(read);
    values.iter().all(Option::is_some).then(|| values.map(Option::unwrap_or_default))
}

impl<'a> Tensor<'a> {
    /// `None` if there is no layout, or part of it is undefined.
    pub fn read(addressing: &'a Addressing, read: impl Fn(Term) -> Option<u32>) -> Option<Tensor<'a>> {
        let Addressing::Tensor { layout, clamp, view } = addressing else { return None };
        let view = match view {
            Some((view, ty)) => {
                let axes = view.axes.iter().map(|&axis| read_all(axis, &read)).collect::<Option<_>>()?;
                Some((TensorView { axes, clip: read_all(view.clip, &read)? }, ty))
            }
            None => None,
        };
        let axes = layout.axes.iter().map(|&axis| read_all(axis, &read)).collect::<Option<_>>()?;
        Some(Tensor { axes, clamp: *clamp, view })
    }

    /// `None` if the calculation divides by zero.
    pub fn place(&self, locate: &Locate, element: u32) -> Option<Place> {
        let mut index = element;
        if let Some((view, ty)) = &self.view {
            let ([row, column], [top, height, left, width]) = (locate.matrix.coordinates(element), view.clip);
            if !(top..top.wrapping_add(height)).contains(&row) || !(left..left.wrapping_add(width)).contains(&column) {
                return Some(Place::Clipped);
            }
            index = self.through_view(view, ty, (row - top) * width.min(locate.matrix.columns) + column - left)?;
        }
        let (mut block, mut coordinates, mut is_outside) = (0u32, [[0; MAX_AXES]; 2], false);
        for (axis, &[block_size, dimension, stride, offset, span]) in self.axes.iter().enumerate().rev() {
            let mut along = i64::from(index.checked_rem(span)?.wrapping_add(offset) as i32);
            index /= span;
            let last = i64::from(dimension) - 1;
            if !(0..=last).contains(&along) {
                match self.clamp {
                    Clamp::Undefined => is_outside = true,
                    Clamp::Constant => return Some(Place::Clamped),
                    _ if locate.is_store => return Some(Place::Clamped),
                    Clamp::ToEdge => along = along.max(0).min(last),
                    Clamp::Repeat => along = along.checked_rem_euclid(last + 1)?,
                    Clamp::Mirror => along = last - (along.checked_rem_euclid(2 * last)? - last).abs(),
                }
            }
            coordinates[0][axis] = (along as u32).checked_div(block_size)?;
            coordinates[1][axis] = along as u32 % block_size;
            block = block.wrapping_add(coordinates[0][axis].wrapping_mul(stride));
        }
        let offset = if is_outside { u64::MAX } else { locate.size.saturating_mul(block.into()) };
        Some(Place::Memory { offset, coordinates })
    }

    /// The index within the layout's span of the element with this index in the view.
    fn through_view(&self, view: &TensorView<u32>, ty: &ViewType, mut index: u32) -> Option<u32> {
        let mut linear = 0u32;
        for &axis in ty.permutation.iter().rev() {
            let [dimension, stride] = if ty.has_dimensions {
                view.axes[axis]
            } else {
                let inner = self.axes[axis + 1..].iter().fold(1, |count: u32, &[.., span]| count.wrapping_mul(span));
                [self.axes[axis][4], inner]
            };
            linear = linear.wrapping_add(index.checked_rem(dimension)?.wrapping_mul(stride));
            index /= dimension;
        }
        Some(linear)
    }
}
