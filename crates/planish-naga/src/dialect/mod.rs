//! The WGSL that browsers take and naga does not, put in terms that naga has.
//!
//! Each step runs only if naga has objected, so ordinary source costs nothing more. `syntax`, `constants` and
//! `tables` edit the text, keeping every line where it is. `repair` and `pointers` change the module before it
//! is validated.

mod constants;
mod directives;
mod pointers;
mod repair;
mod swizzles;
mod syntax;
mod tables;
mod tokens;

use naga::Module;
use naga::valid::ModuleInfo;

use tables::Table;
use tokens::Tokens;

use crate::source::Directives;
use crate::validation::validate;

pub struct Read {
    pub module: Module,
    pub info: ModuleInfo,
    pub directives: Directives,
}

/// The error is naga's diagnostics, which name `path`.
pub fn read(text: &str, path: &str) -> Result<Read, String> {
    let mut directives = Directives::of(text);
    let mut file = File { path, tables: Vec::new() };
    if let Ok(module) = naga::front::wgsl::parse_str(text) {
        return file.finish(module, text, directives);
    }
    let text = edited(text, |tokens| {
        directives::hide(tokens, &mut directives);
        syntax::respell(tokens);
        swizzles::expand_assignments(tokens);
        constants::defer_unevaluable(tokens);
    });
    let text = edited(&text, |tokens| file.tables = tables::split(tokens));
    let complaint = match file.parse(&text) {
        Ok(module) => return file.finish(module, &text, directives),
        Err(complaint) => complaint,
    };
    let text = edited(&text, constants::concretise_calls);
    file.finish(file.parse(&text).map_err(|_| complaint)?, &text, directives)
}

fn edited(text: &str, edit: impl FnOnce(&mut Tokens)) -> String {
    let mut tokens = Tokens::of(text);
    edit(&mut tokens);
    tokens.edited()
}

struct File<'a> {
    path: &'a str,
    /// Those that have been split in its text.
    tables: Vec<Table>,
}

impl File<'_> {
    fn parse(&self, text: &str) -> Result<Module, String> {
        let parsed = naga::front::wgsl::parse_str(text);
        let mut module = parsed.map_err(|error| error.emit_to_string_with_path(text, self.path))?;
        tables::join(&mut module, &self.tables).ok_or("an array constructor has over 2,047 elements")?;
        Ok(module)
    }

    fn finish(&self, mut module: Module, text: &str, directives: Directives) -> Result<Read, String> {
        if let Ok(info) = validate(&module) {
            return Ok(Read { module, info, directives });
        }
        let complaint = match self.repaired(&mut module, text) {
            Ok(info) => return Ok(Read { module, info, directives }),
            Err(complaint) => complaint,
        };
        let text = edited(text, constants::hide_lets);
        let Ok(mut module) = self.parse(&text) else { return Err(complaint) };
        let info = self.repaired(&mut module, &text).map_err(|_| complaint)?;
        Ok(Read { module, info, directives })
    }

    fn repaired(&self, module: &mut Module, text: &str) -> Result<ModuleInfo, String> {
        repair::unreachable_returns(module);
        repair::abstract_values(module);
        pointers::specialise(module)?;
        validate(module).map_err(|error| error.emit_to_string_with_path(text, self.path))
    }
}
