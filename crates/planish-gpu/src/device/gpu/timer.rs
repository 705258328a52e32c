//! Measuring time with the device's timestamps.

use std::time::Duration;

use wgpu::BufferUsages;

use super::Gpu;
use crate::Error;

const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

pub struct Timer<'a> {
    gpu: &'a Gpu,
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
}

impl Timer<'_> {
    /// The first timestamp opens the batch, so the time that the host takes to fill it is not counted.
    pub fn start(gpu: &Gpu) -> Result<Timer<'_>, Error> {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let timer = Timer {
            gpu,
            queries: gpu.context.guard(|| gpu.context.device.create_query_set(&descriptor))?,
            resolved: gpu.create_buffer(BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC)?,
            readback: gpu.create_buffer(BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?,
        };
        timer.stamp(gpu.state.lock().batch.encoder(&gpu.context), 0);
        Ok(timer)
    }

    /// An empty pass is the one way to a timestamp that needs no further feature.
    fn stamp(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
    }

    /// Gives nothing if the timestamps make no sense, as when the clock has wrapped or a driver skips empty passes.
    pub fn stop(self) -> Result<Option<Duration>, Error> {
        let (context, mut state) = (&self.gpu.context, self.gpu.state.lock());
        let encoder = state.batch.encoder(context);
        self.stamp(encoder, 1);
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readback, 0, BYTES);
        state.batch.submit_for_waiting(context)?;
        drop(state);
        let [start, end] = context.read_mapped(&self.readback, BYTES, bytemuck::pod_read_unaligned::<[u64; 2]>)?;
        if start == 0 || end < start {
            return Ok(None);
        }
        let nanoseconds = (end - start) as f64 * f64::from(context.queue.get_timestamp_period());
        Ok(Some(Duration::from_nanos(nanoseconds as u64)))
    }
}
