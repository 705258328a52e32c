//! Inputs to start from.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use planish_ir::text::{parse, print};
use planish_spirv::{WriteOptions, read, write};
use planish_testkit::{assemble, compile_glsl_with, to_bytes, to_words};
use walkdir::WalkDir;

/// Each shader and pass test that was found, as SPIR-V and as the text of the IR, or else as WGSL.
#[derive(Default)]
pub struct Seeds {
    pub modules: Vec<Vec<u8>>,
    pub texts: Vec<Vec<u8>>,
    pub wgsl: Vec<Vec<u8>>,
}

impl Seeds {
    /// Adds every `.spv`, `.spvasm`, `.pir`, `.wgsl` and GLSL file under `folder`. One in a folder `hlsl` is HLSL.
    pub fn add(&mut self, folder: &Path) -> Result<()> {
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            self.add_file(&path).with_context(|| path.display().to_string())?;
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        match path.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
            "spv" => self.add_module(&to_words(&fs::read(path)?)),
            "spvasm" => self.add_module(&assemble(&fs::read_to_string(path)?)?),
            "wgsl" => self.wgsl.push(fs::read(path)?),
            "pir" => self.add_text(&fs::read_to_string(path)?),
            stage @ ("comp" | "vert" | "frag" | "geom" | "tesc" | "tese" | "task" | "mesh" | "rgen" | "rahit") => {
                let source = fs::read_to_string(path)?;
                let is_hlsl = path.parent().is_some_and(|folder| folder.ends_with("hlsl"));
                let language: &[&str] = match is_hlsl {
                    true => &["-D", "-Od", "-e", "main", "--auto-map-bindings"],
                    false => &["--target-env", "vulkan1.2"],
                };
                for debug in ["-g0", "-gV"] {
                    // Some test shaders are meant not to compile.
                    if let Ok(module) = compile_glsl_with(&source, stage, &[language, &[debug]].concat()) {
                        self.add_module(&module);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_module(&mut self, words: &[u32]) {
        self.modules.push(to_bytes(words));
        self.texts.extend(read(words).map(|module| print(&module).into_bytes()));
    }

    /// Takes the input of a pass test. Its functions become entry points, or the writer would drop them.
    fn add_text(&mut self, file: &str) {
        let input = file.lines().take_while(|&line| line != "---");
        let lines = input.filter(|line| !["//", "passes:", "goal:"].iter().any(|start| line.starts_with(start)));
        let mut text: String = lines.flat_map(|line| [line, "\n"]).collect();
        self.texts.push(text.clone().into_bytes());
        let names = file.lines().filter_map(|line| line.strip_prefix("fn @")?.split('(').next());
        for name in names.filter(|name| text.matches(&format!("@{name}")).count() == 1).collect::<Vec<&str>>() {
            text += &format!("EntryPoint GLCompute @{name} \"{name}\"\n");
        }
        let written = parse(&text).ok().and_then(|module| write(module, WriteOptions::default()).ok());
        self.modules.extend(written.as_deref().map(to_bytes));
    }
}
