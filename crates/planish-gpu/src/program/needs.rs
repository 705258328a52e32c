//! Whether a device has what a kernel needs.

use super::Program;
use crate::capabilities::Capabilities;
use crate::error::{Error, Result};

impl Program {
    pub fn needs(&self) -> Capabilities {
        let interface = &self.recording.interface;
        Capabilities {
            features: interface.features.iter().map(|&(feature, _)| feature).collect(),
            workgroup_size: interface.grid.map_or(1, |grid| grid.workgroup_size),
            workgroup_bytes: interface.workgroup_bytes.last().map_or(0, |&(bytes, _)| bytes as u32),
            buffers: self.buffers.len() as u32,
        }
    }

    /// Names the first line that asks for more than the device has.
    pub fn check(&self, device: &str, has: &Capabilities) -> Result<()> {
        let interface = &self.recording.interface;
        if let Some(&(feature, site)) = interface.features.iter().find(|(feature, _)| !has.features.contains(*feature))
        {
            let cause = format!("this needs {}, which {device} lacks", feature.name());
            return Err(Error::mistake(
                &self.name,
                site,
                cause,
                "choose the code by `device.info().capabilities.features`",
            ));
        }
        if self.buffers.len() > has.buffers as usize {
            let cause = format!("there are {} buffers, and {device} takes {}", self.buffers.len(), has.buffers);
            return Err(Error::mistake(
                &self.name,
                self.recording.site,
                cause,
                "keep several arrays as one buffer of structs",
            ));
        }
        interface.check_workgroup_size(&self.name, device, has.workgroup_size)?;
        interface.check_workgroup_bytes(&self.name, device, has.workgroup_bytes.into())
    }
}
