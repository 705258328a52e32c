//! CubeCL's cubek, on its wgpu runtime. It has reductions and matrix products, and neither a scan nor a sort.
//!
//! It leaves tuning to its caller, so several of its strategies are tried.

use anyhow::{Context, Result, anyhow};
use cubecl::config::autotune::AutotuneLevel;
use cubecl::features::Plane;
use cubecl::prelude::*;
use cubecl::std::tensor::TensorHandle as Tensor;
use cubek_matmul::definition::MatmulElems;
use cubek_matmul::strategy::Strategy;
use cubek_matmul::{multi_level, tiled};
use cubek_reduce::components::instructions::ReduceOperationConfig as Operation;
use cubek_reduce::launch::{RoutineStrategy, VectorizationStrategy};
use cubek_reduce::routines::{BlueprintStrategy, cube::CubeStrategy, unit::UnitStrategy};
use cubek_reduce::{ReduceDtypes, ReduceStrategy};
use cubek_std::InputBinding;
use planish_gpu::{DeviceKind, Info};

use super::{Way, check_device};
use crate::catalogue::{Run, Words};

#[derive(Clone, Copy, Debug)]
enum Plan {
    /// What its documentation recommends for the sum of a large tensor.
    SharedSum {
        cubes: u32,
    },
    /// Takes the input as rows, gives each to an invocation or to a workgroup, and then reduces their results.
    Rows {
        operation: Operation,
        by_invocation: bool,
    },
    /// The products that use no tensor cores, which would round `f32`s.
    SimpleUnit,
    DoubleUnit,
    CpuGemm,
}

pub fn ways(device: &Info) -> Result<Vec<Way>> {
    let client = cubecl::Device::default().client();
    check_device(&client.properties().identity.name, device)?;
    let mut plans = Vec::from([8, 64, 1024].map(|cubes| ("sum", Plan::SharedSum { cubes })));
    for (name, operation) in [("sum", Operation::Sum), ("max", Operation::Max)] {
        plans.extend([true, false].map(|by_invocation| (name, Plan::Rows { operation, by_invocation })));
    }
    plans.extend([Plan::SimpleUnit, Plan::DoubleUnit].map(|plan| ("matrix product", plan)));
    if device.kind == DeviceKind::Cpu {
        plans.push(("matrix product", Plan::CpuGemm));
    }
    let way = |(name, plan)| {
        let client = client.clone();
        let prepare = move |inputs: &[Words]| {
            let inputs = inputs.iter().map(|words| vector(&client, words)).collect();
            Ok(Job { client: client.clone(), plan, inputs, output: None })
        };
        Way { variant: format!("{plan:?}"), ..Way::new(name, prepare) }
    };
    Ok(plans.into_iter().map(way).collect())
}

fn vector(client: &Client, words: &[u32]) -> Tensor {
    let handle = client.create_from_slice(bytemuck::cast_slice(words));
    Tensor::new_contiguous([words.len()], handle, u32::elem_type_native())
}

struct Job {
    client: Client,
    plan: Plan,
    inputs: Vec<Tensor>,
    output: Option<Tensor>,
}

impl Job {
    fn shared_sum(&self, cubes: u32) -> Result<Tensor> {
        let (input, sum) = (self.inputs[0].clone().binding(), vector(&self.client, &[0]));
        cubek_reduce::shared_sum(&self.client, input, sum.clone().binding(), cubes, u32::elem_type_native())?;
        Ok(sum)
    }

    fn reduce(&self, operation: Operation, by_invocation: bool) -> Result<Tensor> {
        let len = self.inputs[0].shape()[0];
        let row = (256..=4096).rev().find(|&row| len.is_multiple_of(row)).unwrap_or(len);
        let results = self.reduce_rows(&self.inputs[0], row, operation, by_invocation)?;
        self.reduce_rows(&results, len / row, operation, false)
    }

    fn reduce_rows(&self, input: &Tensor, row: usize, operation: Operation, by_invocation: bool) -> Result<Tensor> {
        let (ty, rows) = (u32::elem_type_native(), input.shape()[0] / row);
        let matrix = Tensor::new_contiguous([rows, row], input.handle.clone(), ty).binding();
        let output = Tensor::new_contiguous([rows, 1], self.client.empty(rows * 4), ty);
        let use_planes = self.client.features().plane.contains(Plane::Ops);
        let routine = match by_invocation {
            true => RoutineStrategy::Unit(BlueprintStrategy::Inferred(UnitStrategy)),
            false => RoutineStrategy::Cube(BlueprintStrategy::Inferred(CubeStrategy { use_planes })),
        };
        let vectorization = VectorizationStrategy { parallel_output_vectorization: false };
        let strategy = ReduceStrategy { routine, vectorization, autotune_level: AutotuneLevel::Full };
        let types = ReduceDtypes { input: ty, output: ty, accumulation: ty };
        cubek_reduce::reduce(&self.client, matrix, output.clone().binding(), 1, strategy, operation, types)?;
        Ok(output)
    }

    fn product(&self, strategy: impl Into<Strategy>) -> Result<Tensor> {
        let (ty, side) = (f32::elem_type_native(), self.inputs[0].shape()[0].isqrt());
        let square = |handle| Tensor::new_contiguous([1, side, side], handle, ty);
        let [a, b] = [0, 1].map(|i| InputBinding::new(square(self.inputs[i].handle.clone()).binding(), ty));
        let (product, mut types) = (square(self.client.empty(side * side * 4)), MatmulElems::from_single_dtype(ty));
        cubek_matmul::launch::launch_ref(&strategy.into(), &self.client, a, b, product.clone().binding(), &mut types)
            .map_err(|error| anyhow!("{}", error.to_string().trim()))?;
        Ok(product)
    }
}

impl Run for Job {
    fn start(&mut self) -> Result<()> {
        self.output = Some(match self.plan {
            Plan::SharedSum { cubes } => self.shared_sum(cubes),
            Plan::Rows { operation, by_invocation } => self.reduce(operation, by_invocation),
            Plan::SimpleUnit => self.product(multi_level::Strategy::SimpleUnit(Default::default())),
            Plan::DoubleUnit => self.product(multi_level::Strategy::DoubleUnit(Default::default())),
            Plan::CpuGemm => self.product(tiled::Strategy::CpuGemm(Default::default())),
        }?);
        Ok(self.client.flush()?)
    }

    fn wait(&mut self) -> Result<()> {
        Ok(pollster::block_on(self.client.sync())?)
    }

    fn outputs(&mut self) -> Result<Vec<Words>> {
        let handle = self.output.as_ref().context("it has not run")?.handle.clone();
        Ok(vec![bytemuck::pod_collect_to_vec(&self.client.read_one(handle)?[..])])
    }
}
