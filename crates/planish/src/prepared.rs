//! Many variants of one module.

use std::fmt;

use planish_ir::Module;
use planish_opt::changes::specialize::Plan;

use crate::run::{Form, check_target};
use crate::schedule::Schedule;
use crate::{Error, Options, Spec, SpecConstants, ir};

/// A module that has been read and optimised once, to make specialised variants from.
///
/// It is `Send` and `Sync`, and takes no lock: any number of threads may call
/// [`specialize`](Prepared::specialize) at once.
///
/// ```
/// use planish::{Prepared, Spec};
///
/// # let words = planish::words_from_bytes(include_bytes!("../examples/scale.spv"))?;
/// let shader = Prepared::new(&words)?;
/// let (plain, clamped) = std::thread::scope(|scope| {
///     let plain = scope.spawn(|| shader.specialize(&[Spec::new("CLAMP", false)]));
///     let clamped = shader.specialize(&[Spec::new("CLAMP", true)]);
///     (plain.join().unwrap(), clamped)
/// });
/// assert!(plain?.len() < clamped?.len());
/// # Ok::<(), planish::Error>(())
/// ```
pub struct Prepared {
    module: Module,
    plan: Plan,
    /// What is done to each variant.
    schedule: Schedule,
    options: Options,
}

impl Prepared {
    /// Does the work that all variants share, with the default options. The words may be in either byte order.
    ///
    /// # Errors
    /// [`Error::Malformed`] if the words are not a well-formed module, and [`Error::Unsupported`] if
    /// Planish cannot understand it. The driver can still specialise such a module.
    pub fn new(words: &[u32]) -> Result<Prepared, Error> {
        Prepared::with_options(words, &Options::default())
    }

    /// As [`new`](Prepared::new), for variants that are made as `options` say. The constants in
    /// [`Options::specs`] are fixed now, and cannot be named again.
    ///
    /// # Errors
    /// Those of [`new`](Prepared::new), and [`Error::Spec`] if `options.specs` do not suit the module.
    pub fn with_options(words: &[u32], options: &Options) -> Result<Prepared, Error> {
        let (shared, schedule) = Schedule::for_variants(options);
        let mut module = ir::read(words)?;
        shared.run_on_ir(&mut module, &mut |_| {})?;
        Ok(Prepared { plan: Plan::of(&module), module, schedule, options: options.clone() })
    }

    /// The constants that can be given values, including those that no code uses.
    pub fn constants(&self) -> &SpecConstants {
        self.plan.constants()
    }

    /// The optimised variant in which these constants have these values. The others stay specialisable.
    /// If a constant is named twice, the last value counts.
    ///
    /// The time follows the code that the values leave reachable, and not the size of the module.
    ///
    /// # Errors
    /// [`Error::Spec`] for an unknown id or name, a value of the wrong type, or values that make the
    /// module invalid. [`Error::Change`] if the variant would pass a limit of SPIR-V.
    ///
    /// ```
    /// # use planish::{Prepared, Spec};
    /// # let shader = Prepared::new(&planish::words_from_bytes(include_bytes!("../examples/scale.spv"))?)?;
    /// let error = shader.specialize(&[Spec::new("GAIN", true)]).unwrap_err();
    /// assert_eq!(
    ///     error.to_string(),
    ///     "specialisation constant `GAIN` has the type f32, and cannot be true: expected a float",
    /// );
    /// # Ok::<(), planish::Error>(())
    /// ```
    pub fn specialize(&self, values: &[Spec]) -> Result<Vec<u32>, Error> {
        let variant = self.plan.variant(&self.module, values, self.schedule.writing.preserve_spec_constants)?;
        let words = match self.schedule.run(Form::Ir(variant), &mut |_| {}) {
            Err(Error::OverLimit { cause }) => return Err(Error::Change { name: "spec", cause }),
            outcome => outcome?,
        };
        check_target(&words, &self.options)?;
        Ok(words)
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared").field("constants", &self.constants().all()).finish_non_exhaustive()
    }
}

/// The specialisation constants of a module.
///
/// # Errors
/// As for [`Prepared::new`].
///
/// ```
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let words = planish::words_from_bytes(include_bytes!("../examples/scale.spv"))?;
/// let constants = planish::spec_constants(&words)?;
/// assert_eq!(constants.all()[0].name.as_deref(), Some("GAIN"));
/// assert_eq!(constants.resolve(&["GAIN=0.5".parse()?])?, [(0, 0.5f32.to_bits().into())]);
/// # Ok(())
/// # }
/// ```
pub fn spec_constants(words: &[u32]) -> Result<SpecConstants, Error> {
    Ok(SpecConstants::of(&ir::read(words)?))
}
