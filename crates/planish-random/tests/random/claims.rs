//! A false claim of an analysis must be caught.

use planish::Pass;
use planish_opt::{Claim, Property};
use planish_random::{Case, Claims, FailureKind, Features, Subject};
use planish_spec::arith::Range;

/// In how many of the first 40 programs with a claim that `falsify` takes, and that is put to the test, the result is caught.
fn caught(falsify: impl Fn(Claim) -> Option<Claim>) -> usize {
    let promote = Subject::Passes(Pass::all().filter(|pass| pass.name() == "promote").collect());
    let verdicts = (0..2000).filter_map(|seed| {
        let case = Case::generate(seed, Features::VULKAN);
        let mut claims = Claims::of(&promote.optimize(&case).unwrap()).unwrap();
        claims.list = claims.check(&case).unwrap().into_iter().filter_map(&falsify).collect();
        (!claims.list.is_empty()).then(|| claims.check(&case).is_err_and(|it| it.kind == FailureKind::FalseClaim))
    });
    verdicts.take(40).filter(|&is_caught| is_caught).count()
}

#[test]
fn a_range_that_is_one_too_narrow_is_caught() {
    for is_pair in [false, true] {
        let count = caught(|claim| match claim.property {
            Property::InRange { range, low } if range.min < range.max && low.is_some() == is_pair => {
                let range = Range { max: range.max - 1, ..range };
                Some(Claim { property: Property::InRange { range, low }, ..claim })
            }
            _ => None,
        });
        assert!(count >= 20, "{count} of 40");
    }
}

#[test]
fn a_trip_count_that_is_one_out_is_caught() {
    let too_few = |trips: u64| Property::Trips { most: trips - 1, exactly: None };
    let too_many = |trips: u64| Property::Trips { most: trips + 1, exactly: Some(trips + 1) };
    for wrong in [too_few, too_many] {
        let count = caught(|claim| match claim.property {
            Property::Trips { exactly: Some(trips @ 1..), .. } => Some(Claim { property: wrong(trips), ..claim }),
            _ => None,
        });
        assert!(count >= 20, "{count} of 40");
    }
}

#[test]
fn false_uniformity_is_caught() {
    // Most values with a range come from an invocation's own data.
    let count = caught(|claim| {
        matches!(claim.property, Property::InRange { .. })
            .then_some(Claim { property: Property::UniformValue, ..claim })
    });
    assert!(count >= 20, "{count} of 40");
    // Invocations often leave a loop on different trips.
    let count = caught(|Claim { subject, property }| {
        matches!(property, Property::Trips { exactly: None, .. })
            .then_some(Claim { subject, property: Property::UniformControl })
    });
    assert!(count >= 10, "{count} of 40");
}
