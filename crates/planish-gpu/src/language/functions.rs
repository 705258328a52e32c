//! Functions that stay calls, and returning early.

use std::marker::PhantomData;

use super::values::{Values, compute_values, handles_of, layouts_of};
use crate::record::{Handle, MAIN, record, record_value};

/// A function of one kernel. `P` is its one parameter, or a tuple of several.
#[derive(Debug)]
pub struct Function<P, R> {
    handle: Handle,
    signature: PhantomData<fn(P) -> R>,
}

impl<P, R> Clone for Function<P, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, R> Copy for Function<P, R> {}

/// A closure that takes and returns [`Values`]. `Signature` only tells one arity from another.
#[diagnostic::on_unimplemented(
    message = "this closure cannot be a function of a kernel",
    note = "write the type of each parameter, such as `Val<f32>`, and return `()`, a `Val` or a tuple of them"
)]
pub trait FunctionBody<Signature> {
    type Params: Values;
    type Output: Values;

    fn run(self, params: Self::Params) -> Self::Output;
}

macro_rules! function_body {
    ($($ty:ident $index:tt),*) => {
        #[allow(unused_parens, non_snake_case, reason = "one parameter is no tuple")]
        impl<Body: FnOnce($($ty),*) -> R, R: Values, $($ty: Values),*> FunctionBody<fn($($ty),*)> for Body {
            type Params = ($($ty),*);
            type Output = R;

            fn run(self, ($($ty),*): Self::Params) -> R {
                self($($ty),*)
            }
        }
    };
}

function_body!();
crate::tuples::for_each_tuple!(function_body);

/// Records `body` once, as a function that stays a call. An ordinary Rust function is recorded anew at each call.
///
/// It may use the kernel's buffers, [`Shared`](crate::Shared) arrays, tables and earlier functions. Any other value must
/// be a parameter.
///
/// ```
/// # use planish_gpu::prelude::*;
/// kernel("gcds", |x: InOut<u32>| {
///     let gcd = function("gcd", |a: Val<u32>, b: Val<u32>| {
///         let pair = var((a, b));
///         loop_(|| {
///             let (a, b) = pair.get().fields();
///             if_(b.eq(0), || return_(a));
///             pair.set((b, a % b));
///         });
///         a
///     });
///     for_each(x.len(), |i| x.set(i, gcd.call((x.at(i), i))));
/// })?;
/// # Ok::<(), planish_gpu::Error>(())
/// ```
#[track_caller]
pub fn function<S, B: FunctionBody<S>>(name: &str, body: B) -> Function<B::Params, B::Output> {
    let params = layouts_of::<B::Params>();
    let results = layouts_of::<B::Output>();
    let mut outer = MAIN;
    let params = compute_values(|r| {
        let values;
        (values, outer) = r.open_function(&params, results);
        Ok(values)
    });
    let results = handles_of(body.run(params));
    let handle = record_value([], |r, []| Ok(r.close_function(name, &r.value_list(&results)?, outer)));
    Function { handle, signature: PhantomData }
}

impl<P: Values, R: Values> Function<P, R> {
    #[track_caller]
    pub fn call(self, arguments: P) -> R {
        let arguments = handles_of(arguments);
        compute_values(|r| Ok(r.call(r.value(self.handle)?, &r.value_list(&arguments)?)))
    }
}

/// Returns from the [`function`] that is being recorded. Outside any, `return_(())` ends the invocation.
#[track_caller]
pub fn return_<R: Values>(results: R) {
    let (types, results) = (layouts_of::<R>(), handles_of(results));
    record(|r| r.return_values(&types, &r.value_list(&results)?));
}
