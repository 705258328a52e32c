//! The WGSL that browsers take and naga does not, put in terms that naga has.
//!
//! Each step runs only if naga has objected, so ordinary source costs nothing more. `syntax` and `constants`
//! edit the text, keeping every line where it is. `mend` and `pointers` change the module before it is validated.

mod constants;
mod directives;
mod mend;
mod pointers;
mod swizzles;
mod syntax;
mod tokens;

use naga::Module;
use naga::valid::ModuleInfo;

pub use directives::Directives;
use tokens::Tokens;

use crate::source::validate;

pub struct Read {
    pub module: Module,
    pub info: ModuleInfo,
    pub directives: Directives,
}

/// The error is naga's diagnostics, which name `path`.
pub fn read(text: &str, path: &str) -> Result<Read, String> {
    let mut directives = Directives::of(text);
    if let Ok(module) = naga::front::wgsl::parse_str(text) {
        return finish(module, text, path, directives);
    }
    let mut tokens = Tokens::of(text);
    directives::hide(&mut tokens, &mut directives);
    syntax::respell(&mut tokens);
    swizzles::expand_assignments(&mut tokens);
    constants::defer_unevaluable(&mut tokens);
    let text = tokens.edited();
    let complaint = match parse(&text, path) {
        Ok(module) => return finish(module, &text, path, directives),
        Err(complaint) => complaint,
    };
    let mut tokens = Tokens::of(&text);
    constants::concretise_calls(&mut tokens);
    let text = tokens.edited();
    finish(parse(&text, path).map_err(|_| complaint)?, &text, path, directives)
}

fn parse(text: &str, path: &str) -> Result<Module, String> {
    naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string_with_path(text, path))
}

fn finish(mut module: Module, text: &str, path: &str, directives: Directives) -> Result<Read, String> {
    if let Ok(info) = validate(&module) {
        return Ok(Read { module, info, directives });
    }
    let complaint = match mended(&mut module, text, path) {
        Ok(info) => return Ok(Read { module, info, directives }),
        Err(complaint) => complaint,
    };
    let mut tokens = Tokens::of(text);
    constants::hide_lets(&mut tokens);
    let text = tokens.edited();
    let Ok(mut module) = parse(&text, path) else { return Err(complaint) };
    let info = mended(&mut module, &text, path).map_err(|_| complaint)?;
    Ok(Read { module, info, directives })
}

fn mended(module: &mut Module, text: &str, path: &str) -> Result<ModuleInfo, String> {
    mend::unreachable_returns(module);
    mend::abstract_values(module);
    pointers::specialise(module)?;
    validate(module).map_err(|error| error.emit_to_string_with_path(text, path))
}
